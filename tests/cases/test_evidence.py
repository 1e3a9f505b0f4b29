import os

import pytest

from pytest_verity.gate.outcome import fingerprint
from pytest_verity.models import Document

HEAD = "question: Why?\nexpected: {decision: accept}\n"
TEXT = "Café hours\n\nOpen at 9.\n"


@pytest.mark.parametrize(
    ("evidence", "documents"),
    [
        ("", None),
        ("evidence:", ()),
        ("evidence: ''", ()),
        ("evidence: []", ()),
        ("evidence: [One.]", (Document("evidence", "One."),)),
        ("evidence: {id: 012, text: One.}", (Document("012", "One."),)),
        (
            "evidence: {text: One., title: Rules, page: 027, url: 'https://a.example/#b'}",
            (Document("evidence", "One.", "Rules", "027", "https://a.example/#b"),),
        ),
        ("evidence: {text: One., title: , page: ''}", (Document("evidence", "One."),)),
        ('evidence: "One.\\r\\nTwo."', (Document("evidence", "One.\nTwo."),)),
        (
            "evidence: [One., {id: evidence-1, text: Two.}]",
            (Document("evidence-1-1", "One."), Document("evidence-1", "Two.")),
        ),
    ],
)
def test_inline(cases, evidence, documents):
    assert cases(HEAD + evidence)[0].documents == documents


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(cases, root, encoding, newline):
    (root / "hours.md").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    (case,) = cases(HEAD + r"evidence: {file: ..\hours.md}", "cases/one.yaml")
    assert case.documents == (Document("hours.md", TEXT),)


def test_files_of_one_name_get_distinct_ids(cases, root):
    for year in ("2023", "2024"):
        (root / year).mkdir()
        (root / year / "fees.md").write_text(year)
    listed = f"{{file: 2023/fees.md}}, {{file: 2024/fees.md}}, {{file: {root}/2024/fees.md}}"
    (case,) = cases(HEAD + f"evidence: [{listed}, {{id: old, file: 2023/fees.md}}]")
    assert [each.id for each in case.documents] == [
        "2023/fees.md",
        "2024/fees.md",
        "fees.md",
        "old",
    ]


def test_only_metadata_that_is_given_changes_the_fingerprint(cases):
    def of(evidence):
        return fingerprint(cases(f"{HEAD}evidence: {evidence}")[0])

    assert of("One.") == of("{text: One., page: }") == "889079ca025d1687"
    assert len({of("One."), of("{text: One., page: 1}"), of("{text: One., page: 2}")}) == 3


def test_an_edited_file_is_read_again(cases, root):
    for text in ("Old.", "Newer."):
        (root / "a.md").write_text(text)
        assert cases(HEAD + "evidence: {file: a.md}")[0].documents[0].text == text


@pytest.mark.parametrize(
    "name", ["../secret.txt", "{outside}/secret.txt", "link.txt", "up/secret.txt", "../project2/a"]
)
def test_a_file_outside_the_root_is_refused(load, root, name):
    (root.parent / "secret.txt").write_text("hunter2")
    (root / "link.txt").symlink_to(root.parent / "secret.txt")
    (root / "up").symlink_to(root.parent)
    loaded = load(HEAD + f"evidence:\n- Fine.\n- file: {name.format(outside=root.parent)}")
    (problem,) = loaded.problems
    assert (problem.line, loaded.cases) == (5, [])
    assert "outside the root directory" in problem.message


def test_a_link_inside_the_root_is_followed(cases, root):
    (root / "a.md").write_text("Text.")
    (root / "b.md").symlink_to("a.md")
    assert cases(HEAD + "evidence: {file: b.md}")[0].documents == (Document("b.md", "Text."),)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ("{file: gone.md}", "'gone.md' does not exist"),
        ("{file: .}", "is not a regular file"),
        ("{file: pipe}", "is not a regular file"),
        ("{file: loop}", "can't be read"),
        ("{file: image.png}", "is not a text file"),
        ("{file: paper.pdf}", "is a damaged PDF"),
        ("{file: a.md, text: B}", "not both"),
        ("{id: a}", "needs 'text' or 'file'"),
        ("{text: A, page: [1, 2]}", "'page' must be"),
        ('{text: A, title: "B\\nC"}', "'title' must be one line"),
        ("{fiel: a.md}", "did you mean 'file'?"),
        ("[[a]]", "'evidence' must be a text"),
        ("[{id: a, text: A}, {id: a, text: B}]", "duplicate document id 'a'"),
    ],
)
def test_faults(problems, root, evidence, message):
    os.mkfifo(root / "pipe")
    (root / "loop").symlink_to("loop")
    (root / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    (root / "paper.pdf").write_bytes(b"%PDF-1.7\n")
    (problem,) = problems(f"{HEAD}evidence: {evidence}")
    assert problem.startswith("case.yaml:3: ")
    assert message in problem
