"""The systems of Zelenko, Aone and Tibbetts (2004), "Coreference Resolution for Information Extraction".

A classifier judges pairs of mentions, and a decoder turns its judgements into entities. Start at `system`.
"""
