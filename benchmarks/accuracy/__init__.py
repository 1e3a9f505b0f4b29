"""How right the verdicts are: on the gold cases, and on public data that people labelled."""
