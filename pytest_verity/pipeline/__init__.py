"""Draft, check every claim against the evidence, decide, grade. Does no I/O."""
