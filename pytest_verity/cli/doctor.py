"""`verity doctor`: test the verifier, and recommend how far to trust it."""

from __future__ import annotations

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pytest_verity.cli import positive, project, trial
from pytest_verity.display import one_line, printable
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.pipeline.calls import drive
from pytest_verity.providers import Models
from pytest_verity.trials import doctor, doctor_report, probe

_AFTER_PROBES = {
    "full": "It judged every probe rightly, so its findings can stand by themselves.",
    "confirmed": "Its findings on conflict, refutation and coverage need a check to agree.",
}
_MOCK = (
    "Mock mode has no verifier, so this says nothing about verity_trust. "
    "To test a model, give --mode and --model, with --record or --live."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="case files or folders, in whose accepted answers to plant faults. "
        "With none, the verifier is sent built-in requests whose right replies are known",
    )
    parser.add_argument(
        "--limit", type=positive, metavar="N", help="plant faults in at most N answers"
    )
    parser.add_argument(
        "--trust",
        dest="tried_trust",  # under the name `trust` it would also change how the gate is replayed
        choices=("full", "confirmed"),
        help="verify the copies under this setting (default: verity_trust, or else full)",
    )
    trial.add_arguments(parser, rerecord="record the doctor's own cassettes afresh")


def run(arguments: argparse.Namespace) -> int:
    """Exit 1 if nothing was measured, a call failed, or the model can't keep to the format."""
    if arguments.paths:
        return _plant_faults(arguments)
    needs_cases = {
        "--limit": arguments.limit,
        "--trust": arguments.tried_trust,
        "--category": arguments.category,
        f"--{arguments.source}": arguments.source in ("record", "rerecord"),
    }
    for flag, given in needs_cases.items():
        if given:
            raise SettingsError(f"{flag} needs cases: give their path, as in verity doctor cases/")
    return _send_probes(arguments)


def _plant_faults(arguments: argparse.Namespace) -> int:
    gate, suite = trial.load(arguments, {"limit": arguments.limit, "trust": arguments.tried_trust})
    cases = trial.in_categories(suite, arguments.category)
    trust = arguments.tried_trust or gate.settings.trust or "full"
    found = doctor.examine(gate, cases, suite=suite, trust=trust, limit=arguments.limit)

    trial.say_errors(found.errors)
    if found.errors and not any(planted.verdict for planted in found.planted):
        raise VerityError("no planted fault could be verified; the errors are above")
    if report := doctor_report.render(found, replace(gate.settings, trust=trust)):
        print(printable(report), end="\n\n", flush=True)
    if not found.planted:
        raise VerityError(f"no fault was tested: {doctor_report.why_nothing_was_planted(found)}")
    if gate.settings.mode == "mock":
        print(_MOCK)
        return 1 if found.errors else 0
    return _recommend(doctor_report.advise(found, trust), gate.settings.trust)


def _send_probes(arguments: argparse.Namespace) -> int:
    loaded = project.load(arguments)
    settings = loaded.settings
    if settings.mode == "mock":
        raise SettingsError(
            "mock mode has no model to probe: give --mode api or --mode hf_api. "
            "To test the checks alone, give a path to your cases"
        )
    model = settings.verifier_model or settings.model
    probes = probe.load()
    print(f"Probing {model} ({settings.mode}) with {len(probes)} requests")
    results = []
    with closing(Models(settings, loaded.hooks)) as models:
        for each in probes:
            results.append(result := drive(probe.run(each), models.reply))
            outcome = f"MISS  {each.name}: " if result.faults else f"ok    {each.name}"
            print(printable(f"  {outcome}{one_line('; '.join(result.faults))}"), flush=True)
    readable = sum(result.readable for result in results)
    right = sum(not result.faults for result in results)
    print(f"Readable: {readable} of {len(results)}. Right: {right} of {len(results)}.")
    trust = probe.recommend(results)
    grounds = _AFTER_PROBES[trust] if trust else doctor_report.UNREADABLE
    return _recommend(doctor_report.Advice(trust, grounds), settings.trust)


def _recommend(advice: doctor_report.Advice, present: str | None) -> int:
    print(advice.grounds)
    if advice.trust is None:
        return 1
    now = "as it is now" if advice.trust == present else f"it is now {present or 'unset'}"
    if advice.is_settled:
        print(f"Recommended: verity_trust = {advice.trust} ({now})")
    else:
        print(f"No recommendation yet. verity_trust is {present or 'unset'}.")
    return 0
