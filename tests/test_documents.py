"""Evidence and history, in the forms that callers, frameworks and tools give them."""

import datetime
import json
from dataclasses import dataclass
from decimal import Decimal
from types import SimpleNamespace as Object

import pytest
from pydantic import BaseModel

from pytest_verity.documents import RawDocument, of_case, to_documents, to_inquiry
from pytest_verity.models import Document, Turn


class Page(BaseModel):
    """The shape of LangChain's `Document`. As a pydantic model, it can be iterated."""

    page_content: str
    metadata: dict = {}
    id: str | None = None


@dataclass
class Order:
    number: int


def test_plain_forms(tmp_path):
    path = tmp_path / "faq.md"
    path.write_text("Café\r\n", encoding="utf-16", newline="")
    assert to_documents("x") == (Document("evidence", "x"),)
    assert to_documents(iter(())) == ()
    assert to_documents(str(path)) == (Document("evidence", str(path)),)
    assert to_documents([path, path, "x", {"id": 7, "text": "y"}, Document("evidence-3", "z")]) == (
        Document("faq.md", "Café\n"),
        Document("faq.md-2", "Café\n"),
        Document("evidence-3-3", "x"),
        Document("7", "y"),
        Document("evidence-3", "z"),
    )


@pytest.mark.parametrize(
    ("document", "wanted"),
    [
        (Page(page_content="x", metadata={"source": "kb/a.md"}, id="7"), "kb/a.md"),
        (Page(page_content="x", id="7"), "7"),
        (Page(page_content="x"), "evidence"),
        ({"page_content": "x", "metadata": {"source": "a.md"}}, "a.md"),
        (Object(content="x", meta={"file_path": "C:\\kb\\a.md"}, id="f00"), "a.md"),
        (Object(content="x", meta={}, id="f00"), "f00"),
        (Object(node=Object(text="x", metadata={"file_name": "a.md"}, id_="7"), score=1), "a.md"),
        (Object(node=Object(get_content=lambda: "x", metadata={}, node_id="7")), "7"),
        ({"id": "a.md", "content": "x"}, "a.md"),
        ({"id": "f00", "content": "x", "file_path": "kb/a.md", "embedding": [0.1]}, "a.md"),
        ({"text": "x", "metadata": {"source": "a.md"}}, "a.md"),
        ({"id": "mine", "text": "x", "metadata": {"source": "a.md"}}, "mine"),
    ],
)
def test_a_frameworks_document(document, wanted):
    assert to_documents(document) == to_documents([document]) == (Document(wanted, "x"),)


LINK = "https://club.example/hours"


@pytest.mark.parametrize("from_app", [False, True])
@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (Document("a", "x", "Hours", "27", LINK), ("Hours", "27", LINK)),
        ({"text": "x", "title": "Hours", "url": LINK}, ("Hours", "", LINK)),
        ({"text": "x", "title": "A", "meta": {"title": "B", "page": 2}}, ("A", "2", "")),
        ({"text": "x", "source": LINK}, ("", "", LINK)),
        ({"content": "x", "source": LINK}, ("", "", LINK)),
        ({"page_content": "x", "metadata": {"source": "rules.pdf", "page": 27}}, ("", "27", "")),
        (Page(page_content="x", metadata={"page": 3, "page_label": "iv"}), ("", "iv", "")),
        (Page(page_content="x", metadata={"page": 0, "author": "Ann"}), ("", "0", "")),
        (Page(page_content="x", metadata={"source": LINK, "title": "A\nB\0"}), ("A B", "", LINK)),
        (Page(page_content="x", metadata={"source": "http://a", "url": LINK}), ("", "", LINK)),
        (Object(content="x", meta={"page_number": 3.0, "link": LINK}), ("", "3", LINK)),
        (Object(node=Object(text="x", metadata={"document_title": "A"})), ("A", "", "")),
        ({"text": "x", "title": ["A"], "page": float("nan"), "url": True}, ("", "", "")),
    ],
)
def test_a_documents_title_page_and_link_are_kept(given, wanted, from_app):
    [document] = to_documents([given], from_app=from_app)
    assert (document.text, document.title, document.page, document.url) == ("x", *wanted)


def test_metadata_counts_towards_the_limit():
    with pytest.raises(ValueError, match="the evidence is too large"):
        to_documents({"text": "x", "title": "x" * 5_000_000})


def test_chunks_of_one_page_share_its_id():
    chunks = [Page(page_content=text, metadata={"source": "a.md"}) for text in "xy"]
    wanted = (Document("a.md", "x"), Document("a.md", "y"))
    assert to_documents(chunks) == to_documents([chunks]) == to_documents(wanted) == wanted


@pytest.mark.parametrize(
    "value", [{"id": 4417, "content": "café", "paid": True}, {"id": 1}, {}, [1, [2]], 7, True, None]
)
def test_a_tools_result_is_its_json(value):
    [document] = to_documents([value], from_app=True)
    assert json.loads(document.text) == value
    assert "\\u" not in document.text


def test_a_tools_result_may_have_a_name_and_common_python_values():
    result = {"on": datetime.date(2031, 5, 4), "total": Decimal("9.50"), "order": Order(7)}
    assert to_documents({"id": "get_order", "text": result}) == (
        Document("get_order", '{"on": "2031-05-04", "total": "9.50", "order": {"number": 7}}'),
    )


def test_a_cases_documents():
    files = [RawDocument(None, name, "x\r\n") for name in ("en/a.md", "de/a.md", "b.md", "b.md")]
    assert of_case([*files, RawDocument(None, None, " "), RawDocument(None, None, "y")]) == (
        Document("en/a.md", "x\n"),
        Document("de/a.md", "x\n"),
        Document("b.md", "x\n"),
        Document("b.md-4", "x\n"),
        Document("evidence-6", "y"),
    )


def test_history_in_any_frameworks_messages():
    blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "b"}]
    history = [Object(type="human", content="a"), {"role": "assistant", "content": blocks}]
    turns = (Turn("user", "a"), Turn("assistant", "b"))
    assert to_inquiry("?", (), history=history) == to_inquiry("?", (), history=turns)
    assert to_inquiry("?", (), history=history).history == turns


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"history": "Hi"}, TypeError, "a list of messages, not str"),
        ({"history": ["Hi"]}, TypeError, "message 1 of history"),
        ({"history": [{"role": "system", "content": "Hi"}]}, ValueError, "the role 'system'"),
        ({"asker": {"plan": "plus"}}, TypeError, "asker must be a text"),
    ],
)
def test_a_bad_conversation_is_named(keywords, error, message):
    with pytest.raises(error, match=message):
        to_inquiry("?", (), **keywords)
