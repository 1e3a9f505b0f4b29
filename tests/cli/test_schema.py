import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from pytest_verity.cases import load_text
from pytest_verity.cli import main

CASE = "question: Q, expected: {decision: accept}"


@pytest.fixture
def validator(capsys):
    assert main(["schema"]) == 0
    schema = json.loads(capsys.readouterr().out)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        (f"{{{CASE}}}", True),
        (f"{{id: , {CASE}}}", True),
        (f"{{path: a, {CASE}}}", False),
        ("{question: Q, expected: {decision: accept, contains: ' '}}", False),
        ("{question: Q, expected: {reference: R}}", True),
        ("{question: Q, samples: 5, expected: {criteria: [C], min_passes: '4'}}", True),
        ("{question: Q, expected: {tools: [a, {name: b, arguments: {n: 1}}], not_tools: c}}", True),
        ("{question: Q, expected: {tools: [{arguments: {n: 1}}]}}", False),
        (f"{{overrule: [{{claim: C, as: Supported, reason: R}}], {CASE}}}", True),
        (f"{{overrule: [{{claim: C, as: supported}}], {CASE}}}", False),
        (f"{{samples: 0, {CASE}}}", False),
        (f"[{{id: 1.10, pressure: 1, tags: no, notes: , {CASE}}}]", True),
        (f"{{evidence: [A, {{id: b, text: B}}], {CASE}}}", True),
        (f"{{evidence: {{text: B, title: T, page: 27, url: U}}, {CASE}}}", True),
        (f"{{evidence: {{text: B, author: A}}, {CASE}}}", False),
        ("{question: Q, expected: {decision: [Needs-Info], grade: a, contains: [30]}}", True),
        ("{defaults: {expected: {decision: accept}}, x-a: 1, cases: [{question: Q}]}", True),
        (f"{{target: 'a.b:c', asker: A, inputs: {{n: [1]}}, confirmed: yes, {CASE}}}", True),
        (f"{{history: [{{role: user, content: Hi}}], {CASE}}}", True),
        ("{question: Q, expected: {decision: accept, retrieved: a, says: [b], x-n: {a: 1}}}", True),
        (f"{{history: [{{role: system, content: Hi}}], {CASE}}}", False),
        (f"{{inputs: [a], {CASE}}}", False),
        ("{question: Q, expected: {decision: accept, mood: a}}", False),
        ("{cases: [{question: Q}]}", False),
        ("{question: Q}", False),
        ("{question: Q, expected: {}}", False),
        ("{question: Q, expected: {decision: maybe}}", False),
        ("{question: Q, expected: {decision: accept, grade: D}}", False),
        (f"{{evidnce: A, {CASE}}}", False),
        (f"{{evidence: {{id: a}}, {CASE}}}", False),
        (f"{{pressure: much, {CASE}}}", False),
        (f"{{cases: [{{{CASE}}}], default: {{}}}}", False),
    ],
)
def test_it_agrees_with_the_loader(validator, text, valid):
    assert validator.is_valid(yaml.safe_load(text)) is valid
    assert (not load_text(text, Path("case.yaml"), Path()).problems) is valid


def test_the_development_cases_fit_it(validator):
    files = list((Path(__file__).parents[2] / "cases" / "development").glob("*.yaml"))
    assert files
    for path in files:
        validator.validate(yaml.safe_load(path.read_bytes()))
