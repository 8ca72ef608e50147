"""Running tasks in this process, in others or on a cluster.

`workers` says what a task is and chooses where tasks run. Whatever runs outside this process, even on a
`cluster`, goes through `processes`, whose other end is `child`.
"""
