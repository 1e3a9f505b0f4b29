import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.providers.keys import Secrets

KEY = "Ab1/cd2+ef3=="


def spellings(character):
    code = ord(character)
    escapes = [f"\\u{code:04x}", f"\\u{code:04X}", f"%{code:02x}", f"&#{code};", f"&#x{code:X};"]
    return st.sampled_from([character, character.replace("/", "\\/"), *escapes])


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.tuples(*map(spellings, KEY)).map("".join), st.integers(0, 2))
def test_a_key_is_hidden_however_it_is_escaped_and_nested(spelling, depth):
    text, expected = (f"caf\\u00e9 {key}, {key} 5%25" for key in (spelling, "REDACTED"))
    for _ in range(depth):
        text, expected = json.dumps(text), json.dumps(expected)
    assert Secrets([KEY]).hide(text) == expected


@pytest.mark.parametrize("key", ['pa"ss\\word-1', "pässword-12", "100%25-secret"])
def test_a_key_with_awkward_characters_is_hidden_in_json(key):
    assert Secrets([key]).hide(json.dumps([key])) == '["REDACTED"]'


def test_other_text_is_untouched():
    text = "Ab1/cd2 &#01; &#999; \\ud800 %zz \\\\/ &amp;"
    assert Secrets([KEY]).hide(f"{text} Ab1\\/cd2+ef3==") == f"{text} REDACTED"


def test_a_variable_may_vanish_while_the_environment_is_read(monkeypatch):
    class Vanishing(dict):
        def __iter__(self):
            return iter(["GONE", *self.keys()])

    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", Vanishing(ACME_TOKEN=KEY))
        secrets = Secrets.of_environment()
    assert secrets.hide(KEY) == "REDACTED"


@pytest.mark.parametrize("url", ["http://{}@127.0.0.1/v1", "http://127.0.0.1/v1?key={}"])
def test_a_base_urls_key_is_hidden_though_it_reads_as_words(url):
    secrets = Secrets()
    secrets.add_url(url.format("team-blue-0001"))
    assert secrets.hide("It is team-blue-0001.") == "It is REDACTED."
