"""Moved to `matching`."""

from pytest_verity.cassettes.matching import lines_of, nearest_diff

__all__ = ["lines_of", "nearest_diff"]
