"""Shows how a request differs from the one that was recorded."""

from __future__ import annotations

import difflib
import os.path
import re
from collections.abc import Iterable, Iterator

_MOST_LINES = 30
_LONGEST_LINE = 160
# Comparing lines takes quadratic time at worst, and only the first changes are shown.
_MOST_COMPARED = 1000


def lines_of(value: object, name: str = "") -> Iterator[str]:
    """Nested data as `name: text` lines, with a long text split into its sentences."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from lines_of(item, str(key))
    elif isinstance(value, list) and value:
        for item in value:
            yield from lines_of(item, name)
    else:
        for line in str(value).split("\n"):
            long = len(line) > _LONGEST_LINE
            for piece in re.split(r"(?<=[.!?] )|(?<=。)", line) if long else [line]:
                yield f"{name}: {piece}" if name else piece


def nearest_diff(recordings: Iterable[list[str]], now: list[str]) -> str:
    """The diff from whichever recording is most like `now`."""
    recorded = min(recordings, key=lambda lines: len(set(lines) ^ set(now)))
    same = next((i for i, (a, b) in enumerate(zip(recorded, now, strict=False)) if a != b), None)
    start = max(0, (min(len(recorded), len(now)) if same is None else same) - 1)
    old, new = recorded[start : start + _MOST_COMPARED], now[start : start + _MOST_COMPARED]
    lines = []
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(1):
        for change, old_start, old_end, new_start, new_end in group:
            removed, added = old[old_start:old_end], new[new_start:new_end]
            if change == "equal":
                lines += [_shown(" ", line) for line in removed]
                continue
            shared = len(os.path.commonprefix(removed + added))  # noqa: RUF071
            lines += [_shown("-", line, shared if added else 0) for line in removed]
            lines += [_shown("+", line, shared if removed else 0) for line in added]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"  … and {len(lines) - _MOST_LINES} more lines"]
    return "\n".join(["--- recorded", "+++ now", *lines])


def _shown(mark: str, line: str, shared: int = 0) -> str:
    """The line, cut to the place where it starts to differ, with nothing invisible in it."""
    if len(line) > _LONGEST_LINE and shared > _LONGEST_LINE // 2:
        line = "…" + line[shared - _LONGEST_LINE // 4 :]
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE] + "…"
    return f"{mark} " + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
