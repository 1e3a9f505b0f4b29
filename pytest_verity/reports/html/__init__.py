"""The `--verity-html` report: one file that needs nothing else.

Users' text reaches the page only as JSON, and the scripts put it into text nodes. Should that
ever slip, the page's policy lets no other script run and nothing be fetched.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
from dataclasses import asdict
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from pytest_verity.display import split_at_fault
from pytest_verity.gate.report import Report, ReportedCase
from pytest_verity.gate.tools import call_text
from pytest_verity.models import Grade
from pytest_verity.reports import changes, contents, labels, tables
from pytest_verity.reports.headline import DEEDS, headline, mistakes

_SCRIPTS = ("terms.js", "elements.js", "search.js", "overview.js", "case.js", "list.js")
_LONGEST_FAULT = 240  # characters of a claim at the top of its case. It is whole further down.
_UNSAFE_IN_SCRIPT = re.compile("[<>&\u2028\u2029\ud800-\udfff]")


def render(report: Report) -> str:
    """The page for a `--verity-json` report."""
    style = _asset("page.css")
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    gate = report["gate"]
    sentence, caveats = headline(report)
    return Template(_asset("page.html")).substitute(
        verdict="passed" if gate["passed"] else "failed",
        headline=_text(sentence),
        caveats=_text(caveats),
        meaning=_text(contents.meaning(report)) if gate["passed"] else "",
        reasons="".join(f"<li>{_text(reason)}</li>" for reason in gate["reasons"]),
        model=_text(report["model"]),
        style=style,
        style_digest=_digest(style),
        script=script,
        script_digest=_digest(script),
        data=_UNSAFE_IN_SCRIPT.sub(lambda found: f"\\u{ord(found[0]):04x}", _data(report)),
    )


def _data(report: Report) -> str:
    """The report as the scripts want it."""
    # Many cases cite one handbook, so each text is stored once and named by its position.
    texts: dict[str, int] = {}
    cases = [_case(case, texts) for case in report["cases"]]
    grades = {grade.value: grade.meaning for grade in Grade}
    shown = tables.shown_metrics(report)
    data = {
        **report,
        "cases": cases,
        "texts": list(texts),
        "grades": grades,
        "deeds": DEEDS,
        "groups": labels.grouped(shown),
        "metrics": {
            name: {**row, "label": labels.label(name), "caveat": tables.caveat(name, report)}
            for name, row in shown.items()
        },
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _case(case: ReportedCase, texts: dict[str, int]) -> dict[str, Any]:
    """A case with its faults and its changed words found. Its documents' texts go into `texts`."""
    names = contents.document_names([document["id"] for document in case["documents"]])
    documents = [
        {"id": document["id"], "name": name, "text": texts.setdefault(document["text"], len(texts))}
        for name, document in zip(names, case["documents"], strict=True)
    ]
    claims = [
        {**claim, "marked": split_at_fault(claim["text"], claim["fault"])}
        if claim["fault"]
        else claim
        for claim in case["claims"]
    ]
    diff = None
    if change := changes.since_baseline(case):
        stretches = change.stretches()
        diff = {"stretches": stretches, "remark": change.remark(stretches)}
    calls = {
        "now": case["tools"],
        "before": case["baseline"]["tools"] if case["baseline"] else None,
        "tools": case["expected"]["tools"],
        "not_tools": case["expected"]["not_tools"],
    }
    called = {
        key: None if found is None else list(map(call_text, found)) for key, found in calls.items()
    }
    return {
        **case,
        "documents": documents,
        "claims": claims,
        "diff": diff,
        "called": called,
        "mistakes": [kind for kind, is_made in mistakes(case).items() if is_made],
        "faults": list(map(asdict, contents.unverified(case, limit=_LONGEST_FAULT, most=1))),
    }


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _text(text: str) -> str:
    return escape(text.encode("utf-8", "backslashreplace").decode())


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
