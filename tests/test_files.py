import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.files import (
    LFS_POINTER,
    MERGE_MARKERS,
    Unreadable,
    git_fault,
    read_text,
    safe_name,
    write_atomically,
)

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
    write_atomically(path, b"\xe9\r\n")
    assert path.read_bytes() == b"\xe9\r\n"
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


@pytest.mark.parametrize("text", ["£30", "Café", "§ 4", "3×4", "“Größe” – 5 m² ± 3 °C…", "© ® ™"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252")]
    + [("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, mark, encoding):
    (tmp_path / "a.txt").write_bytes(f"{mark}{text}\r\n".encode(encoding))
    assert read_text(tmp_path / "a.txt") == f"{text}\n"


def test_the_line_of_the_first_bad_byte_is_given(tmp_path):
    (tmp_path / "a.txt").write_bytes("Café\n\n".encode() + b"it\x92s")
    with pytest.raises(Unreadable) as caught:
        read_text(tmp_path / "a.txt")
    assert caught.value.line == 3


@pytest.mark.parametrize(
    "data",
    [
        "Возврат: shoes can be returned within 30 days".encode("cp1251"),
        "退款政策三十天内".encode("gbk"),
        "返品は30日以内です".encode("shift_jis"),
        "Café costs £30 ".encode() + b"\x92",
        b"\xef\xbb\xbfCaf\xe9",
        "Возврат".encode("utf-16")[:-1],
        "Café".encode("utf-16-le"),
        "Shoes".encode("utf-16-be"),
        b"Caf\xe9 \x81",
        b"a stray\0 zero byte",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ],
)
def test_what_would_read_as_nonsense_is_refused(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(Unreadable, match="as UTF-8"):
        read_text(tmp_path / "a.txt")


def test_what_git_leaves_behind_is_named():
    assert git_fault(b"version https://git-lfs.github.com/spec/v1\n") == LFS_POINTER
    assert git_fault("a: 1\n<<<<<<< HEAD\n") == git_fault(b"<<<<<<< HEAD") == MERGE_MARKERS
    assert git_fault("a: <<<<<<<") is None
