import pytest

from pytest_verity.errors import SettingsError, closest, did_you_mean
from pytest_verity.settings import SOURCES, Keywords, Settings


def test_the_keywords_are_the_settings():
    assert Keywords.__annotations__.keys() == SOURCES.keys() - {"concurrency"}


@pytest.mark.parametrize("value", ["nan", "inf", "-1", "soon", "1,5"])
def test_a_bad_number_names_where_it_came_from(value):
    with pytest.raises(SettingsError, match="LLM_CALL_DELAY must be a number, 0 or more, not"):
        Settings.resolve({}, {"LLM_CALL_DELAY": value}, {})


def test_the_advice_for_an_unknown_name():
    assert closest(" USERTYPE", ["userTypes", "enabled"]) == "userTypes"
    assert did_you_mean("acept", ["accept", "partial"]) == "did you mean 'accept'?"
    assert did_you_mean("zzz", ["accept", "partial"]) == "use one of accept, partial"
