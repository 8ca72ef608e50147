"""Bringing a response together with its key: pairing their documents, and then their words."""
