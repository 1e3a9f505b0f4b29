"""How much the loader will read. Each limit is far above real use."""

FILE_BYTES = 32_000_000
EVIDENCE_CHARACTERS = 10_000_000  # of one case
REPLY_BYTES = 4_000_000  # of one reply from a model's server
NESTING = 64
ALIASED_VALUES = 2_000_000  # the values that a file's aliases stand for, in all
