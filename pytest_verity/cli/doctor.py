"""`verity doctor`: probe the verifier, and recommend how far to trust it."""

from __future__ import annotations

import argparse
from contextlib import closing

from pytest_verity.cli import project
from pytest_verity.errors import SettingsError
from pytest_verity.pipeline.calls import drive
from pytest_verity.providers import Models
from pytest_verity.trials import probe

_ADVICE = {
    "full": "It judged every probe rightly, so its findings can stand by themselves.",
    "confirmed": "Its findings on conflict, refutation and coverage need a check to agree.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    project.add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    """Exit 1 if the model can't keep to the reply format."""
    loaded = project.load(arguments)
    settings = loaded.settings
    if settings.mode == "mock":
        raise SettingsError("mock mode has no model to probe: give --mode api or --mode hf_api")
    model = settings.verifier_model or settings.model
    print(f"Probing {model} ({settings.mode}) with {len(probe.PROBES)} requests")
    showings = []
    with closing(Models(settings, loaded.hooks)) as models:
        for each in probe.PROBES:
            showings.append(showing := drive(probe.run(each), models.reply))
            outcome = f"MISS  {each.name}: " if showing.faults else f"ok    {each.name}"
            print(f"  {outcome}{'; '.join(showing.faults)}", flush=True)
    readable = sum(showing.readable for showing in showings)
    right = sum(not showing.faults for showing in showings)
    print(f"Readable: {readable} of {len(showings)}. Right: {right} of {len(showings)}.")
    trust = probe.recommend(showings)
    if trust is None:
        print("This model can't keep to the reply format. Set verity_verifier_model to another.")
        return 1
    now = "as it is now" if trust == settings.trust else f"it is now {settings.trust}"
    print(f"{_ADVICE[trust]}\nRecommended: verity_trust = {trust} ({now})")
    return 0
