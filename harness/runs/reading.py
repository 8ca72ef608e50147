"""Reading a run from its file, in the current format or an earlier one.

The file may have been cut short, edited or merged badly. Each such fault raises InputError.
"""
