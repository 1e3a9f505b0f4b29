"""Conversions from the files of earlier releases to today's shapes.

Each function takes stored values and returns today's. Only the readers of cassettes, baselines
and reports call them, so no other module has to know an old format. Where old data must be treated
differently, it gets a field that says how, such as `any_host`.

| File        | 0.1                       | 0.2      | Today    |
|-------------|---------------------------|----------|----------|
| Cassette    | format 1                  | format 2 | format 3 |
| Baseline    | format 1                  | format 2 | format 3 |
| JSON report | format 1, with fewer keys | format 1 | format 1 |
"""

from __future__ import annotations

from typing import Any

Stored = dict[str, Any]  # a JSON object


# Cassettes. Version 0.2 copied the exchanges that it kept into format 2 as they were, so what is
# true of an app's traffic in format 1 may be true in format 2 as well.

# What no earlier verifier was asked for: an account of these kinds of doubt, the spans behind each
# citation, and working that is tied to its statement. A reply of 0.1 is to the prompt that small
# models still get, so the reader of replies knows its shape.
NEVER_ASKED = ["weekday", "wrong weekday", "quotation", "sign", "currency", "citation", "working"]


def exchange_notes(version: int, notes: Stored) -> Stored:
    """Today's notes for one exchange of a cassette in this format."""
    if version < 3 and notes["kind"] == "app":
        # The host was no part of the match, and 0.1 stored the fields of an aiohttp form as JSON.
        notes = notes | {"any_host": True, "form_may_be_json": True}
    if version < 3 and notes["kind"] == "verify":
        notes = notes | {"not_asked": NEVER_ASKED}
    if notes["kind"] == "verify" and "trust" not in notes:
        # From 0.2 on, only `confirmed` got the first prompt. In 0.1 every verifier did, and where
        # no trust was set its reply was judged under `full`.
        was_confirmed = version > 1 and notes.get("prompt_version") == 1
        notes = notes | {"trust": "confirmed" if was_confirmed else "full"}
    if version < 3 and notes["kind"] in ("app", "verify", "entail"):
        # No evidence was read from the traffic, and less from a framework's result.
        notes = notes | {"evidence_as_verified": True}
    return notes


def response_headers(
    version: int, headers: dict[str, list[str]], body: str | bytes
) -> dict[str, list[str]]:
    """Today's headers for one response of a cassette in this format.

    Version 0.1 kept `Content-Encoding` even where it stored the decoded text.
    """
    if version < 3 and isinstance(body, str):
        return {name: values for name, values in headers.items() if name != "content-encoding"}
    return headers


# Baselines


def baseline_entry(entry: Stored) -> Stored:
    """Today's entry for one case of a baseline.

    Format 1 held no answer, and excused a known miss by its name alone. Such an entry is told by
    its keys, since it stays in a file of today's format until an update runs its case. Format 3
    only adds keys, which an entry may lack.
    """
    if "draft" in entry:
        return entry
    return {"draft": None, "unverified": None, "excuses_by_name": True, **entry}


# JSON reports


def report(stored: Stored) -> Stored:
    """Today's JSON report. Keys are only ever added, so an earlier one is told by what it lacks."""
    if "not_run" not in stored["run"]:
        stored = _report_of_0_1(stored)
    # Up to 0.2, only rates had these. In 0.1, no metric did.
    ids: Stored = {"against": [], "errors": [], "worse": [], "better": [], "moved_by_errors": False}
    run: Stored = {"chosen": [], "is_selection": not stored["run"]["complete"]}
    return stored | {
        "run": run | stored["run"],
        "cases": [case if "tools" in case else _case_of_0_2(case) for case in stored["cases"]],
        "metrics": {name: ids | row for name, row in stored["metrics"].items()},
    }


def _case_of_0_2(case: Stored) -> Stored:
    old_results = {
        key: case[key] and {"tools": None, "passes": None, "sample_mistakes": [], **case[key]}
        for key in ("baseline", "edited")
    }
    expected: Stored = {"reference": None, "criteria": [], "tools": [], "not_tools": []}
    scores = case["scores"]
    if scores.get("false_contradiction") and not (case["conflicts"] or case["error"]):
        scores = scores | {"false_contradiction": False}  # it counted a refuted answer too
    return {
        "author": "unknown",
        "has_conflict": bool(case["conflicts"]),
        "tools": None,
        "samples": None,
        "overruled": [],
        "unused_rulings": [],
        "lacks_evidence": False,
        "marks": [],
        "extra_calls": max(case["calls"] - 2, 0) if case["reprompted"] else 0,
        **case,
        **old_results,
        "scores": scores,
        "expected": expected | case["expected"],
    }


def _report_of_0_1(stored: Stored) -> Stored:
    run: Stored = {
        "reprompt": None,
        "nli_model": None,
        "live_hosts": [],
        "overrides": [],
        "request_changes": [],
        "reused": 0,
        "rerun": [],
        "mishaps": [],
        "not_run": [],
        "ignored": [],
        "strays": [],
        "mergeable": False,  # it names neither a case's misses nor what befell the run
    }
    reasons = stored["gate"]["reasons"]
    causes: list[Stored] = [{"text": text, "cases": [], "metric": None} for text in reasons]
    return stored | {
        "run": run | stored["run"],
        "gate": {"causes": causes} | stored["gate"],
        "changed": [],
        "edited": [],
        "cases": [_case_of_0_1(case) for case in stored["cases"]],
    }


def _case_of_0_1(case: Stored) -> Stored:
    entry = case["baseline"]
    return {
        "changed": False,
        "missed": {},
        "edited": None,
        "unverified": [claim["text"] for claim in case["claims"] if not claim["verified"]],
        "retrieved": None,
        "citations_hold": None,
        "unrecorded": False,
        "older_prompts": False,
        "evidence_unused": False,
        "recording": None,
        "history": [],
        "asker": None,
        **case,
        "baseline": entry and {"draft": None, "unverified": None, "retrieved": None, **entry},
        "claims": [{"fault": "", "working": [], **claim} for claim in case["claims"]],
        "expected": {"retrieved": [], "says": [], "custom": {}, **case["expected"]},
    }
