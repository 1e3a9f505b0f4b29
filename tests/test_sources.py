import json

import pytest

from pytest_verity import Document, Verity
from pytest_verity.sources import public_name
from tests.runtime.scripted import POLICY, QUESTION, STAFF, TRUE, WRONG


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("/home/ada/kb/faq.md", "faq.md"),
        ("C:\\Users\\ada\\faq.md", "faq.md"),
        ("\\\\files\\ada\\faq.md", "faq.md"),
        ("FILE:///home/ada/faq.md", "faq.md"),
        ("sqlite:////home/ada/kb.db", "kb.db"),
        ("~/clients/faq.md", "faq.md"),
        ("../../ada/faq.md", "faq.md"),
        ("https://ada:p@ss@kb.test/faq?sig=a@b#token", "https://kb.test/faq"),
        ("https://ada:p#ss@kb.test/faq", "https://kb.test/faq"),
        ("https://kb.test?mail=ada@shop.test", "https://kb.test"),
        ("kb.test/faq?sig=abc", "kb.test/faq"),
        *((name, name) for name in ("help/faq.md", "faq.md#2", "Why us?", "evidence-1")),
    ],
)
def test_a_public_name(given, shown):
    assert public_name(given) == shown


@pytest.mark.parametrize("draft", [TRUE, WRONG])
@pytest.mark.parametrize("id", ["/home/ada/returns.md", "https://ada:x@kb.test/returns.md?k=ada"])
def test_an_asker_is_shown_no_private_part_of_an_id(draft, id):
    verity = Verity.from_env(mode="mock", policy=POLICY)
    result = verity.verify(QUESTION, Document(id, TRUE), draft, user=STAFF)
    shown = json.dumps(result.to_dict())
    assert ("trace" in result.to_dict(), "returns.md" in shown, "ada" in shown) == (
        True,
        True,
        False,
    )
    assert result.claims[0].spans[0].document == id
