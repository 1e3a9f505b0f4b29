"""A claim put into words, for the terminal, the Markdown summary, GitHub and a trace alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_verity.display import escape_markdown, markdown_with_fault, one_line, split_at_fault
from pytest_verity.models import Claim, Span

LONGEST_REASON = 1_000  # characters of what a model wrote about a claim, even in a full report


@dataclass(frozen=True, slots=True)
class Explanation:
    """What a reader is told about one claim.

    Each text is one printable line. None is escaped yet, and a model may have written any of them.

    Attributes:
        status: Such as "refuted" or "marked inference".
        marked: The claim in three parts: before the words at fault, those words, and after.
        reason: Why it has that status.
        working: How the verifier accounted for its figures, such as "40 + 25 + 8 = 73".
        sources: The evidence that it cites, each passage as `source` gives it.
    """

    status: str
    marked: tuple[str, str, str]
    reason: str
    working: tuple[str, ...]
    sources: tuple[str, ...]

    @classmethod
    def of(
        cls,
        claim: Claim,
        document_ids: Sequence[str] = (),
        *,
        limit: int | None = None,
        most: int | None = None,
    ) -> Explanation:
        """Explain a claim, with texts cut to `limit` characters and lists to `most` items."""
        longest = limit or LONGEST_REASON
        return cls(
            status=claim.status.replace("_", " "),
            marked=split_at_fault(claim.text, claim.fault, limit),
            reason=one_line(claim.reason, longest),
            working=tuple(one_line(line, longest) for line in claim.working[:most]),
            sources=tuple(source(span, document_ids, limit) for span in claim.spans[:most]),
        )

    def as_text(self) -> list[str]:
        """Plain lines: the status and the claim, with its fault between » and «, then details."""
        before, fault, after = self.marked
        claim = f"{before}»{fault}«{after}" if fault else before
        return [f"{self.status.capitalize()}: {claim}", *self._details()]

    def as_markdown(self) -> list[str]:
        """The same lines as an escaped list item, with the details nested under it."""
        heading = f"- **{self.status.capitalize()}:** {markdown_with_fault(*self.marked)}"
        return [heading, *map(nested_item, self._details())]

    def _details(self) -> list[str]:
        why = [f"Why: {self.reason}"] if self.reason else []
        working = [f"Working: {line}" for line in self.working]
        return why + working + [f"From {each}" for each in self.sources]


def source(span: Span, document_ids: Sequence[str] = (), limit: int | None = None) -> str:
    """A span of evidence on one line, such as `returns.md (chunk 2): "Hats are final sale."`."""
    name = document_name(span.document, span.chunk, document_ids)
    return f'{one_line(name, limit)}: "{one_line(span.text, limit)}"'


def document_name(document: str, chunk: int, ids: Sequence[str]) -> str:
    """A document's id, and which chunk it is where several of `ids` are the same."""
    return f"{document} (chunk {chunk + 1})" if ids.count(document) > 1 else document


def nested_item(text: str) -> str:
    """The text as an escaped Markdown list item, one level down."""
    return f"  - {escape_markdown(text)}"
