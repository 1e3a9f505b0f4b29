"""Moved to `format`."""

from pytest_verity.cassettes.format import (
    CassetteError,
    DamagedCassetteError,
    MissingCassetteError,
    StaleCassetteError,
)

__all__ = ["CassetteError", "DamagedCassetteError", "MissingCassetteError", "StaleCassetteError"]
