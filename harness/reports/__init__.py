"""Everything that is shown to a person: tables, charts and web pages.

The modules here build a `Table`, which renders as plain text, CSV, Markdown or LaTeX. `charts` draws Altair
charts, `panels` pairs a table with its charts for the dashboard and the HTML report, and `html` writes
markup.
"""
