"""The ACE value: NIST's arithmetic, on APF entities or on ACE-style entities built from any other corpus."""
