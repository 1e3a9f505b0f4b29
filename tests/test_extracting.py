from pathlib import Path

import pytest

from pytest_verity.cases import load_paths
from pytest_verity.documents import to_documents
from pytest_verity.extracting import read_document
from pytest_verity.files import Unreadable

SAMPLES = Path(__file__).parent / "samples"


def pdf(*pages):
    """A PDF with these lines on each page."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        drawn = "BT /F 11 Tf 14 TL 50 780 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        fonts = "/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{fonts}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    text, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer<</Size {size}/Root 1 0 R>>"
    return f"{text}{table}\nstartxref\n{len(text)}\n%%EOF\n".encode("cp1252")


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / name)

    return read


PAGE = """<!doctype html><title>Site</title><style>p {}</style><script>var x = 1</script>
<nav><a href="/">Home</a></nav><!-- old: £25 --><h1>Pool_rules</h1>
<p>It costs
   <b>&pound;30</b>, for 10<sup>3</sup> m. See <a href="https://example.com/a">the terms</a>.
<img src="data:image/png;base64,AAAA"><ul><li>Towels<li>Caps</ul>
<table><tr><td>Plan<td>Age<td>Price<tr><td rowspan=2>Gold<td>Child<td rowspan=3>£5<tr><td>Adult
<tr><td colspan=2>Any</table>"""
MARKDOWN = """# Pool_rules

It costs £30, for 10<sup>3</sup> m. See [the terms](https://example.com/a).

- Towels
- Caps

| Plan | Age | Price |
| --- | --- | --- |
| Gold | Child | £5 |
| Gold | Adult | £5 |
| Any | | £5 |"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_html_is_read_as_a_visitor_sees_it(read, encoding):
    assert read("a.html", PAGE.replace("\n", "\r\n").encode(encoding)) == MARKDOWN


def test_a_page_may_name_its_encoding(read):
    assert read("a.htm", '<meta charset="windows-1251"><p>Возврат'.encode("cp1251")) == "Возврат"


def test_a_pdf_is_read_page_by_page(read):
    content = pdf([], ["It costs £30", "a month."], ["It is non-", "refundable."])
    assert read("a.pdf", content) == "It costs £30\na month.\n\nIt is non-refundable."


def test_a_pdf_that_only_forbids_editing_is_read():
    assert read_document(SAMPLES / "no-editing.pdf") == "It costs £30."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(["Cover"], [], []), "no text on 2 of its 3 pages, so it may be a scan"),
        ("a.pdf", (SAMPLES / "password.pdf").read_bytes(), "encrypted"),
        ("a.pdf", pdf(["One"])[:200], "damaged"),
        ("a.pdf", "<html>Please sign in", "is not a PDF"),
        ("a.pdf", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.txt", pdf(["One"]), "but a PDF"),
        ("a.html", pdf(["One"]), "but a PDF"),
        ("a.docx", b"PK\x03\x04", "save a document as PDF"),
        ("a.html", "<div id=app></div><script>start()</script>", "if a script fills the page"),
    ],
    ids=range(9),
)
def test_what_cant_be_read_says_why(read, name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, content)


def test_both_are_evidence_for_a_case_and_for_a_caller(tmp_path):
    (tmp_path / "a.html").write_text("<p>Open at <b>7</b>.")
    (tmp_path / "b.pdf").write_bytes(pdf(["Shut at 9."]))
    (tmp_path / "c.yaml").write_text(
        "question: Q\nevidence: [{file: a.html}, {file: b.pdf}]\nexpected: {decision: accept}"
    )
    [case] = load_paths([tmp_path / "c.yaml"], tmp_path)
    assert [document.text for document in case.documents] == ["Open at 7.", "Shut at 9."]
    assert to_documents([tmp_path / "a.html", tmp_path / "b.pdf"]) == case.documents
