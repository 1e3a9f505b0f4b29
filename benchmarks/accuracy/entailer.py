"""The entailment model, with its scores kept in a file so that a second run is quick."""

import dataclasses
import json

from pytest_verity.pipeline.calls import Reply
from pytest_verity.providers.nli import Entailer

MODEL = "cross-encoder/nli-deberta-v3-small"


class KeptEntailer:
    def __init__(self, path):
        self.path = path
        self.model = Entailer(MODEL)
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        self.kept = {(premise, said): scores for premise, said, scores in map(json.loads, lines)}

    def reply(self, call):
        pairs = call.pairs()
        if new := [pair for pair in pairs if _key(pair) not in self.kept]:
            reply = self.model.reply(dataclasses.replace(call, pairs=lambda: new))
            scores = {score["statement"]: score for score in json.loads(reply.text)}
            with self.path.open("a", encoding="utf-8") as file:
                for pair in new:
                    self.kept[_key(pair)] = score = scores.get(pair.statement)
                    print(json.dumps([*_key(pair), score]), file=file)
        scores = [
            {**score, "statement": pair.statement, "spans": pair.spans}
            for pair in pairs
            if (score := self.kept[_key(pair)])
        ]
        return Reply(json.dumps(scores))


def _key(pair):
    return pair.premise, pair.hypothesis
