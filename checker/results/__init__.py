"""The records that reports see: verdicts, repairs and proofs in words."""
