"""The ACE value, NIST's measure for entity detection and recognition. Start at `metric`.

`apf` reads the entities of ACE's own files, and `style` builds ACE-style entities for any other corpus, with
`types` giving them their types. Both make a `problem`, on which `value` does NIST's arithmetic.
"""
