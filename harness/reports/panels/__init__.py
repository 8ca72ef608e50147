"""What the dashboard and the HTML report show of a run. A panel is a table and the charts drawn from it.

`selection` opens a run and applies the user's filters. Most other modules build the panels of one page.
"""
