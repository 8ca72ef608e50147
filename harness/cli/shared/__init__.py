"""What the commands have in common. Every module in the folder above this one is a command."""
