"""brat's stand-off annotation."""
