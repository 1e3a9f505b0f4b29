"""Whether a run passes: outcomes, metrics, thresholds and the baseline."""
