"""The dashboard, a Streamlit app for browsing runs. It is imported as `harness.dashboard`.

`app` is the script that Streamlit runs, and `views` has a module for each page. The pages only lay out
widgets: their tables and charts come from `harness.reports.panels`.
"""
