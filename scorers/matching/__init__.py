"""Which response mention stands for which key mention. All of a protocol's policy is applied here."""
