"""Old formats are converted as they are read, and nowhere else. `formats/` has whole samples."""

import json

import pytest

from pytest_verity.cassettes import format
from pytest_verity.cassettes.format import Cassette, Exchange
from pytest_verity.reports import json as json_report
from tests.formats.test_formats import V1, V2
from tests.test_layers import MODULES, PACKAGE, layers_imported


def test_only_the_readers_import_it():
    importers = [path for path in MODULES if "migrate" in layers_imported(path)]
    assert [path.relative_to(PACKAGE).as_posix() for path in importers] == [
        "cassettes/format.py",
        "gate/baseline.py",
        "reports/json.py",
    ]


@pytest.mark.parametrize(("body", "is_kept"), [("decoded", False), (b"\x1f\x8b", True)])
def test_format_1_names_an_encoding_only_for_a_body_that_has_it(tmp_path, body, is_kept):
    headers = {"content-encoding": ["gzip"], "content-type": ["text/plain"]}
    exchange = Exchange({"kind": "app"}, "GET", "http://x.invalid/", "", body, headers=headers)
    path = tmp_path / "old.yaml"
    path.write_text(format.dump(Cassette([exchange])).replace("verity: 3", "verity: 1", 1))
    [loaded] = format.load(path).exchanges
    assert ("content-encoding" in loaded.headers) is is_kept
    assert loaded.headers["content-type"] == ["text/plain"]


def test_an_old_exchange_keeps_its_meaning_in_a_new_cassette(tmp_path):
    format.save(tmp_path / "new.yaml", format.load(V2 / "app-cassette.yaml"))
    app, review = format.load(tmp_path / "new.yaml").exchanges
    assert (app.notes["any_host"], "any_host" in review.notes) == (True, False)


@pytest.mark.parametrize(
    ("version", "prompt", "trust"), [(1, 1, "full"), (2, 1, "confirmed"), (2, 2, "full")]
)
def test_a_released_review_gets_the_trust_that_it_was_judged_with(tmp_path, version, prompt, trust):
    review = Exchange({"kind": "verify", "prompt_version": prompt}, "POST", "http://x/", "", "")
    path = tmp_path / "old.yaml"
    path.write_text(format.dump(Cassette([review])).replace("verity: 3", f"verity: {version}", 1))
    format.save(path, format.load(path))
    assert format.load(path).exchanges[0].notes["trust"] == trust


@pytest.mark.parametrize("samples", [V1, V2])
def test_a_report_loses_nothing(samples):
    def holds(whole, part):
        if isinstance(part, dict):
            return all(holds(whole[key], value) for key, value in part.items())
        if isinstance(part, list):
            return all(holds(*pair) for pair in zip(whole, part, strict=True))
        return whole == part

    path = samples / "report.json"
    assert holds(json_report.read(path), json.loads(path.read_text()))


def test_a_report_of_0_2_can_be_merged():
    [(outcome, _)] = json_report.read_shard(V2 / "report.json").cases
    assert (outcome.id, outcome.passed) == ("second-quarter-sales", True)
