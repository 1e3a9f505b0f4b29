"""The deterministic checks of a claim against the evidence."""
