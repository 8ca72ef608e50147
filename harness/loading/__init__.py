"""From the name of a system to an object that answers: ours, a user's code or a command."""
