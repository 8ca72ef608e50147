"""The answers of a prompted language model, which copies a text and marks the mentions in it."""
