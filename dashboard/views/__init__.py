"""The dashboard's pages. Each module has a function `draw`, which Streamlit calls after every click."""
