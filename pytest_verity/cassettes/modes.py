"""The ways to run, and what each does with cassettes and models."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mode:
    """One way to run."""

    name: str
    reads: bool  # what a cassette holds is replayed
    drafts: bool  # a draft or an app's request that isn't replayed goes live
    reverifies: bool  # the verifier is asked again, whatever a cassette holds
    writes: bool
    learns: bool = False  # this is the replay that finds out which ids an app makes up

    @property
    def is_live(self) -> bool:
        """Whether any call may go live."""
        return self.drafts or self.reverifies

    @property
    def uses_cassettes(self) -> bool:
        """Whether the run has anything to do with cassettes."""
        return self.reads or self.writes

    @property
    def resumes(self) -> bool:
        """Whether the run builds on what earlier ones recorded."""
        return self.reads and self.writes


MODES = {
    mode.name: mode
    for mode in (
        Mode("replay", reads=True, drafts=False, reverifies=False, writes=False),
        Mode("record", reads=True, drafts=True, reverifies=False, writes=True),
        Mode("rerecord", reads=False, drafts=True, reverifies=False, writes=True),
        Mode("reverify", reads=True, drafts=False, reverifies=True, writes=True),
        Mode("live", reads=False, drafts=True, reverifies=False, writes=False),
    )
}
REPLAY = MODES["replay"]
# The replay that ends a recording. It changes nothing but the notes of what it has replayed.
CONFIRM = Mode("confirm", reads=True, drafts=False, reverifies=False, writes=False, learns=True)
