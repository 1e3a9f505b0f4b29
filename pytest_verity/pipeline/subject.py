"""What is being verified: a draft, and the grounds that it is held to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from pytest_verity.audit.doubts import DoubtFinder
from pytest_verity.audit.objections import Audit, audit
from pytest_verity.models import Inquiry
from pytest_verity.pipeline.options import Options
from pytest_verity.review import Review
from pytest_verity.text.evidence import Evidence

if TYPE_CHECKING:
    from pytest_verity.rules import Reviewer


class Grounds:
    """An inquiry, and the readings of its evidence, which two drafts for it share."""

    def __init__(self, inquiry: Inquiry, options: Options) -> None:
        self.inquiry = inquiry
        self.options = options
        self.evidence = Evidence(inquiry.documents)
        self.finder = DoubtFinder(inquiry.documents, inquiry.given)

    @cached_property
    def rules(self) -> Reviewer:
        """The word rules. They are imported here, so that a trusted verifier never loads them."""
        from pytest_verity.rules import Reviewer

        return Reviewer(self.inquiry, self.evidence)


@dataclass(frozen=True, slots=True)
class Subject:
    """A draft that is to be verified."""

    grounds: Grounds
    draft: str
    truncated: bool = False  # it was cut off at the token limit
    is_stand_in: bool = False  # mock mode put it together, so no asker was meant to read it

    def audit(self, review: Review) -> Audit:
        """The audit of a review of this draft."""
        return audit(review, self.draft, self.grounds.evidence, self.grounds.finder)
