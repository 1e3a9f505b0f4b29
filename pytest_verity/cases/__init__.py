"""Gold cases: their schema, and loading, writing, importing, generating and reviewing them."""

from pytest_verity.cases.loading import (
    SUFFIXES,
    CaseFile,
    duplicate_ids,
    is_skipped_folder,
    load_file,
    load_paths,
    load_text,
    looks_like_cases,
    walk,
)
from pytest_verity.cases.problems import CaseError, Problem

__all__ = [
    "SUFFIXES",
    "CaseError",
    "CaseFile",
    "Problem",
    "duplicate_ids",
    "is_skipped_folder",
    "load_file",
    "load_paths",
    "load_text",
    "looks_like_cases",
    "walk",
]
