"""Running tasks in this process, in others or on a cluster.

`choice` picks the `workers`, which by default are `spare_cores`. Whatever runs outside this process, even on
a `cluster`, goes through `processes`, which says what a task is, and whose other end is `child`.
"""
