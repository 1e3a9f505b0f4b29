"""The former home of `start`."""

from pytest_verity.plugin.controller import start

__all__ = ["start"]
