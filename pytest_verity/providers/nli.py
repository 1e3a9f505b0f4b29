"""The local entailment model, from the extra `[nli]`."""

from __future__ import annotations

import json
import threading
import time
from typing import Any

from pytest_verity.errors import FatalProviderError
from pytest_verity.pipeline.calls import EntailmentCall, Reply
from pytest_verity.review import Pair

_BATCH = 6
_LONGEST = 512  # tokens of a premise and its hypothesis


class Entailer:
    """Scores statements against spans. The model loads at the first call."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()  # a tokenizer can't be shared between threads
        self._loaded: tuple[Any, Any, int, int | None] | None = None

    def reply(self, call: EntailmentCall) -> Reply:
        """The scores of the call's pairs, as JSON."""
        with self._lock:
            self._loaded = self._loaded or self._load()
            started = time.perf_counter()
            scores = self._scores(call.pairs())
            elapsed = time.perf_counter() - started
        return Reply(json.dumps(scores), latency_ms=round(elapsed * 1000))

    def _load(self) -> tuple[Any, Any, int, int | None]:
        try:
            import transformers
        except ImportError:
            raise FatalProviderError(
                "verity_nli_model needs the extra: pip install 'pytest-verity[nli]'"
            ) from None
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(self._name)
            model = transformers.AutoModelForSequenceClassification.from_pretrained(self._name)
        except (OSError, ValueError, ImportError) as error:
            raise FatalProviderError(
                f"can't load the entailment model {self._name}: {error}"
            ) from None
        labels = {label.lower(): int(index) for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise FatalProviderError(
                f"{self._name} is no entailment model: its labels are {', '.join(labels)}"
            )
        return tokenizer, model.eval(), labels["entailment"], labels.get("contradiction")

    def _scores(self, pairs: list[Pair]) -> list[dict[str, Any]]:
        import torch

        assert self._loaded is not None
        tokenizer, model, entailment, contradiction = self._loaded
        encoded = [
            (tokenizer(pair.premise, pair.hypothesis, verbose=False), pair) for pair in pairs
        ]
        # A pair that is too long gets no score. Sorting by length keeps a batch's padding short.
        encoded = [entry for entry in encoded if len(entry[0]["input_ids"]) <= _LONGEST]
        encoded.sort(key=lambda entry: len(entry[0]["input_ids"]))
        scores = []
        for start in range(0, len(encoded), _BATCH):
            inputs, batch = zip(*encoded[start : start + _BATCH], strict=True)
            with torch.inference_mode():
                logits = model(**tokenizer.pad(list(inputs), return_tensors="pt")).logits
            scores += [
                {
                    "statement": pair.statement,
                    "spans": list(pair.spans),
                    "entailment": round(chances[entailment], 3),
                    "contradiction": 0.0
                    if contradiction is None
                    else round(chances[contradiction], 3),
                }
                for pair, chances in zip(batch, logits.softmax(-1).tolist(), strict=True)
            ]
        return sorted(scores, key=lambda score: score["statement"])
