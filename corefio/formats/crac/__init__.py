"""The plain text of the CRAC shared task's track for language models."""
