"""The columns of CoNLL-2012 and their dialects."""
