"""Moved to `writing`."""

from pytest_verity.cases.writing import to_yaml

__all__ = ["to_yaml"]
