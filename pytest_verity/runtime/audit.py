"""An append-only trail of decisions, one JSON object a line."""

from __future__ import annotations

import json
import logging
import os
import stat
import threading
from collections import Counter, deque
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.models import Inquiry, Run
from pytest_verity.runtime.result import Result
from pytest_verity.settings import Settings

if TYPE_CHECKING:
    from pytest_verity.runtime.policy import Access, User

VERSION = 1
LOGGER = "pytest_verity.audit"

_LOCK_POLL = 0.001  # seconds; another process holds the lock for one write only


class AuditError(VerityError):
    """A decision could not be written to the audit file, so its answer was not handed out.

    The `OSError` behind it, such as a full disk, is its `__cause__`.
    """


class Trail:
    """Writes each line to a file or a logger. Safe to share between threads and processes."""

    def __init__(self, destination: str | os.PathLike[str] | logging.Logger | None) -> None:
        self._lock = threading.RLock()
        self._queued: deque[bytes] = deque()  # the line that is being written, and any after it
        self._destination: str | logging.Logger
        if destination is None or isinstance(destination, logging.Logger):
            self._destination = destination or logging.getLogger(LOGGER)
            return
        self._destination = os.path.abspath(destination)  # noqa: PTH100 (a link may be repointed)
        try:
            _append(self._destination, b"")  # so that a fault shows at start-up
        except OSError as error:
            raise SettingsError(f"the audit file can't be opened: {error}") from None

    def write(self, line: Mapping[str, object]) -> None:
        """Append one line."""
        # ASCII only: no reader can then take a character of the text for a line break.
        text = json.dumps(line)
        if isinstance(self._destination, logging.Logger):
            self._destination.info("%s", text)
            return
        try:
            with self._lock:
                self._write_in_turn(self._destination, text.encode() + b"\n")
        except OSError as error:
            raise AuditError(f"the audit file can't be written: {error}") from error

    def _write_in_turn(self, path: str, line: bytes) -> None:
        # The garbage collector may close an abandoned stream while this very thread is writing.
        # That stream's line can't wait for the file's lock, so the interrupted call writes it.
        self._queued.append(line)
        if len(self._queued) > 1:
            return
        try:
            while self._queued:
                _append(path, self._queued[0])
                self._queued.popleft()
        finally:
            self._queued.clear()


def opening(
    settings: Settings, user: User | None, app: str | None, access: Access | None
) -> dict[str, Any]:
    """The line of a request that has no result yet. Every line has these keys."""
    return {
        "version": VERSION,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "id": None,
        "app": app,
        "user": user and user.model_dump(mode="json"),
        "policy": access and access.verify_reason,
        "mode": settings.mode,
        "model": settings.model,
        "verifier_model": settings.model_for("verify"),
        "checked": False,
        "decision": None,
        "grade": None,
        "confidence": None,
        "claims": {},
        "conflicts": 0,
        "reprompted": False,
        "improved": False,
        "calls": 0,
        "tokens": 0,
        "duration_ms": 0,
        "error": None,
    }


def outcome(result: Result, run: Run | None) -> dict[str, Any]:
    """What a result adds to its line. Reasons and document ids may quote text, so they stay out."""
    return {
        "id": result.id,
        "checked": result.checked,
        "decision": result.decision,
        "grade": result.grade,
        "confidence": result.confidence,
        "claims": Counter(claim.status.value for claim in result.claims),
        "conflicts": len(result.conflicts),
        "reprompted": result.reprompted,
        "improved": run is not None and run.improved,
    }


def texts(inquiry: Inquiry, draft: str, answer: str) -> dict[str, Any]:
    """What `audit_text` adds to a line."""
    evidence = [{"id": document.id, "text": document.text} for document in inquiry.documents]
    text: dict[str, Any] = {
        "question": inquiry.question,
        "evidence": evidence,
        "pressure": inquiry.pressure,
        "draft": draft,
        "answer": answer,
    }
    if inquiry.history:
        text["history"] = [{"role": turn.role, "content": turn.content} for turn in inquiry.history]
    if inquiry.asker:
        text["asker"] = inquiry.asker
    return {"text": text}


def _open(path: str) -> int:
    return os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)


def _append(path: str, line: bytes) -> None:
    from filelock import lock_descriptor, unlock_descriptor

    with ExitStack() as cleanup:
        # Opened for each line, so that the file can be rotated, and a forked worker shares no lock.
        descriptor = _open(path)
        cleanup.callback(os.close, descriptor)
        # The file itself is locked: no lock file could be made beside /dev/stdout.
        lock_descriptor(descriptor, poll_interval=_LOCK_POLL)
        cleanup.callback(unlock_descriptor, descriptor)
        # A writer that was killed in mid-line must not spoil this line too.
        if line and _ends_in_mid_line(descriptor):
            line = b"\n" + line
        while line:
            line = line[os.write(descriptor, line) :]


def _ends_in_mid_line(descriptor: int) -> bool:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or not status.st_size:
        return False
    os.lseek(descriptor, -1, os.SEEK_END)
    return os.read(descriptor, 1) != b"\n"
