"""Recorded model calls and app traffic: their format, matching and replay.

An app's request passes through these modules in order:

    clients                   meets each HTTP client at its own transport
    ownership                 says which case's thread or task is asking
    traffic                   replays, records or refuses it, as the table in `modes` says
    scrubbing, secrets        take out credentials, private text and the project's path
    finding, volatile, clock  find the recorded request that is alike
    tape, shelf               one cassette in use, and a model's folder of them

`network` holds what the cases of a run share, and `recorded_app` makes the app's answer a draft.
`model_calls` gives the calls that evidence is read from. While those still match, `as_verified`
and `kept_evidence` give a replay the very texts that its verdict is about. So calls may come in
another order or from a cache, and a better reader of conversations makes no cassette stale.
"""
