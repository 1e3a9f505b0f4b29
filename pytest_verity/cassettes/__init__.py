"""Recorded model calls and app traffic: their format, matching and replay."""
