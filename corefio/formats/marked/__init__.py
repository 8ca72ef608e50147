"""The answers of a prompted language model, which copies a text and marks the mentions in it."""

from corefio.document import Document


class Unanswered(Document):
    """The record of a document to which the model gave no answer."""
