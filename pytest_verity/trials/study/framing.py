"""Part what an answer says from the headings that the pipeline puts around it.

A heading is neither a claim nor a fault. It only says how the lines under it are meant, as
"my guess is" or "I can't tell whether" does in a plain answer.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from pytest_verity.pipeline.answer import REFUSAL

Meaning = Literal["states", "guesses", "withholds", "disputes", "declines and quotes", "nothing"]

# A test composes every kind of answer, so that this can't fall behind `pipeline.answer`.
_FRAMES: dict[str, Meaning] = {
    "What I can verify:": "states",
    "What I cannot verify:": "withholds",
    "Low-confidence guess, which the evidence doesn't establish:": "guesses",
    "The evidence doesn't settle this, and I have no guess to offer.": "withholds",
    "To settle it, I need a source that directly answers:": "withholds",
    "The evidence doesn't say. I need a source that answers:": "withholds",
    "I couldn't give a verified answer, but the evidence may have one:": "declines and quotes",
    "The sources disagree:": "disputes",
    "The evidence contradicts the drafted answer:": "states",
    REFUSAL: "nothing",  # a broken verifier earns no credit for abstaining
}
_QUOTATION = re.compile(r'"(?P<text>.*)" \((?P<source>.*)\)')


@dataclass(slots=True)
class Unframed:
    """An answer's own words, and what its headings did."""

    lines: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    abstains: bool = False
    disputes: bool = False


def unframe(shown: str) -> Unframed:
    """Text with none of the pipeline's headings comes back as it is, in `lines`."""
    found = Unframed()
    meaning: Meaning | None = None
    for line in shown.split("\n"):
        if line in _FRAMES:
            meaning = _FRAMES[line]
            found.abstains |= meaning in ("withholds", "declines and quotes")
            found.disputes |= meaning == "disputes"
        elif meaning is None or not line.startswith("- "):
            meaning = None
            found.lines.append(line)
        elif meaning == "guesses":
            found.guesses.append(line[2:])
        elif meaning != "withholds":
            quotation = _QUOTATION.fullmatch(line[2:])
            if not quotation or quotation["source"] != "the draft":  # that is shown as false
                found.lines += [quotation["text"] if quotation else line[2:], ""]
    return found
