"""Deciding which response mention stands for which key mention.

Start at `batch`, which runs the steps in order: `sides` lays the mentions out in columns, `heads` finds their
heads, `alignment` pairs them under the protocol, and `overlap` counts what each pair of entities shares.
`spans`, `weights`, `assignment` and `repeats` are the tools that these steps and the metrics use.
"""
