"""Zelenko, Aone and Tibbetts (2004), "Coreference Resolution for Information Extraction"."""
