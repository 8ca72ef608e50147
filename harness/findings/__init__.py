"""Conclusions about systems, each computed once for the terminal, the reports and the pages."""
