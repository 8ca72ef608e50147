"""What pages and reports show of a run: for each question, a table and the chart drawn from it."""
