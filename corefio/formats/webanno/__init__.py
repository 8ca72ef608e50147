"""The TSV 3 format of WebAnno and INCEpTION."""
