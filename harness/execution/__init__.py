"""Running tasks in this process, in others or on a cluster."""
