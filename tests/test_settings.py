import pytest

from pytest_verity.errors import SettingsError, closest, did_you_mean
from pytest_verity.settings import SOURCES, Keywords, Settings


def test_the_keywords_are_the_settings():
    assert Keywords.__annotations__.keys() == SOURCES.keys() - {"concurrency", "samples"}


@pytest.mark.parametrize("value", ["nan", "inf", "-1", "soon", "1,5"])
def test_a_bad_number_names_where_it_came_from(value):
    with pytest.raises(SettingsError, match="LLM_CALL_DELAY must be a number, 0 or more, not"):
        Settings.resolve({}, {"LLM_CALL_DELAY": value}, {})


def test_the_advice_for_an_unknown_name():
    assert closest(" USERTYPE", ["userTypes", "enabled"]) == "userTypes"
    assert did_you_mean("acept", ["accept", "partial"]) == "did you mean 'accept'?"
    assert did_you_mean("zzz", ["accept", "partial"]) == "use one of accept, partial"


@pytest.mark.parametrize(
    "text", ['{"X-Team": "a: b", "X-Key": "k"}', "X-Team: a: b\r\n\n X-Key:k\n"]
)
def test_headers_are_json_or_lines(text):
    settings = Settings.resolve({}, {"LLM_HEADERS": text}, {})
    assert settings.headers == {"X-Team": "a: b", "X-Key": "k"}
    assert "X-Key" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("headers", "X-Key=hidden"),
        ("headers", '{"X-Key": "hidden"'),
        ("headers", {"X-Key": "hidden\nX-Other: b"}),
        ("extra_body", "{hidden: 1}"),
        ("extra_body", '["hidden"]'),
        ("extra_body", {"messages": "hidden"}),
    ],
)
def test_bad_headers_and_fields_are_refused_and_not_shown(name, value):
    with pytest.raises(SettingsError, match=f"{name} must be a JSON object") as raised:
        Settings.resolve({name: value}, {}, {})
    assert "hidden" not in str(raised.value)
