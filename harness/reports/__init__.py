"""Everything that is shown to a person: tables, charts and web pages."""
