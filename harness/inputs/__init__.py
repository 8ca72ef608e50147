"""What users give as a key or a response: paths, named corpora, documents and plain clusters."""
