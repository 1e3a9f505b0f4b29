import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.files import safe_name, write_atomically

AWKWARD = ["a", "A", "a.", "a ", "a/b", "a-b", "a\\b", "a:b", "..", ".", "", "con", "NUL", "com1.x"]
AWKWARD += ["é", "e\u0301", "退款", "返品", "\ud800", "a\n", "x" * 300, "x" * 301, "-rf", "_study"]


def is_safe(name):
    device = re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE)
    return re.fullmatch(r"\w[\w.~-]{0,79}", name, re.ASCII) and name[-1] != "." and not device


@pytest.mark.parametrize("name", ["refund-window", "smollm2-1.7b", "case_12", "mock"])
def test_a_plain_name_is_kept(name):
    assert safe_name(name) == name


def test_names_never_change_between_releases():
    assert safe_name("llama3:8b") == "llama3-8b~0c9477640e30"


def test_awkward_names_are_safe_and_distinct_in_any_letter_case():
    names = [safe_name(name) for name in [*AWKWARD, safe_name("A")]]
    assert all(map(is_safe, names))
    assert len({name.lower() for name in names}) == len(names)
    assert "_study" not in names


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text())
def test_any_name_is_safe(name):
    assert is_safe(safe_name(name))


def test_writing_makes_folders_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "a" / "b.txt"
    write_atomically(path, "é\n")
    assert path.read_bytes() == b"\xc3\xa9\n"
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "b.txt"
    path.write_text("old")

    def full(descriptor):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="no space"):
        write_atomically(path, "new")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("b.txt", "old")]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_link_and_a_mode_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(Path("real"))
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
