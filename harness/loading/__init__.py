"""From the name of a system to an object that answers: a built-in one, a user's code or a command.

`specs` reads the names, `settings` checks what goes to a constructor, and `answers` checks what comes back.
"""
