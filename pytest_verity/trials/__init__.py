"""Measuring a model: the study, and the doctor's probes."""
