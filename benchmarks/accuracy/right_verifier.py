"""The development cases with a scripted model that is always right, and `verity_trust = full`."""

import json

import yaml

from benchmarks.accuracy import common
from pytest_verity.cases import load_paths
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Reply, drive


def verdicts(root):
    """Each development case, with its verdict."""
    scripts = yaml.safe_load((root / "tests/data/right_verifier.yaml").read_text("utf-8"))
    for case in load_paths([root / "cases/development"], root):
        model = _Model(scripts[case.id], case)
        yield case, drive(flow.answer(case.inquiry, common.TRUSTED), model.reply).verdict


class _Model:
    def __init__(self, script, case):
        self.script = script
        self.documents = case.documents
        self.speculative = case.expected.decisions == ("hypothesis",)
        self.draft = "\n".join(statement["text"] for statement in script["statements"])

    def reply(self, call):
        if call.kind == "draft":
            return Reply(self.draft)

        def cite(quotes):
            return [
                number
                for quote in quotes
                for number, (at, start, end) in enumerate(call.layout.spans, 1)
                if quote in self.documents[at].text[start:end]
            ]

        claims = []
        for number, (start, _) in enumerate(call.layout.statements, 1):
            said = self.script["statements"][self.draft.count("\n", 0, start)]
            spans = cite(said.get("quotes", []))
            claims.append({"statement": number, "spans": spans, "label": said["label"]})
        parts = [{"part": p["part"], "spans": cite(p["quotes"])} for p in self.script["parts"]]
        conflicts = [cite(pair) for pair in self.script["conflicts"]]
        review = {"claims": claims, "parts": parts, "conflicts": conflicts}
        return Reply(json.dumps(review | {"speculative": self.speculative}))
