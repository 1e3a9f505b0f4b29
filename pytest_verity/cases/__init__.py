"""Read gold cases from YAML: strictly, with text kept as typed and every fault given its line."""

from pytest_verity.cases.files import CaseFile, load_file, load_text
from pytest_verity.cases.problems import CaseError, Problem
from pytest_verity.cases.suite import SUFFIXES, duplicate_ids, load_paths

__all__ = [
    "SUFFIXES",
    "CaseError",
    "CaseFile",
    "Problem",
    "duplicate_ids",
    "load_file",
    "load_paths",
    "load_text",
]
