import asyncio
import json
import logging
import os
import subprocess
import sys

import pytest

from pytest_verity import AuditError, ProviderError, SettingsError
from pytest_verity.models import Inquiry, Turn
from pytest_verity.runtime.audit import texts
from tests.runtime.scripted import (
    EVIDENCE,
    INVENTED,
    POLICY,
    QUESTION,
    STAFF,
    STRANGER,
    TRUE,
    HideNames,
    Script,
    review,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "audit.jsonl"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_line_has_the_decision_and_no_text(path):
    script = Script(f"{TRUE} {INVENTED}", review("supported", "unsupported"))
    verity = script.verity(policy=POLICY, audit=path)
    result = verity.ask(QUESTION, {"id": "wiki", "text": EVIDENCE}, user=STAFF, app="help")
    [line] = lines(path)
    expected = {
        "version": 1,
        "id": result.id,
        "app": "help",
        "user": {"id": "staff-1", "type": "internal-user", "roles": []},
        "decision": "partial",
        "grade": "F",
        "claims": {"verified": 1, "unsupported": 1},
        "calls": 2,
        "tokens": 20,
        "error": None,
    }
    assert {key: line[key] for key in expected} == expected
    for word in ("hoes", "pineapple", "warehouse", "wiki"):
        assert word not in path.read_text()
    if sys.platform != "win32":
        assert path.stat().st_mode & 0o077 == 0


def test_skipped_failed_and_cancelled_requests_have_lines_too(path):
    verity = Script(TRUE, TRUE, ProviderError(TRUE)).verity(policy=POLICY, audit=path)
    verity.ask(QUESTION, EVIDENCE, user=STRANGER)
    with pytest.raises(ProviderError):
        verity.ask(QUESTION, EVIDENCE)

    @verity.wrap
    async def answer(question):
        asyncio.current_task().cancel()
        await asyncio.sleep(1)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(answer(QUESTION))
    skipped, failed, cancelled = lines(path)
    assert (skipped["checked"], skipped["calls"], skipped["error"]) == (False, 1, None)
    assert "'guest' is not in user_types" in skipped["policy"]
    assert (failed["decision"], failed["calls"], failed["error"]) == (None, 1, "ProviderError")
    assert cancelled["error"] == "CancelledError"
    assert skipped.keys() == failed.keys()
    assert "hoes" not in path.read_text()


@pytest.mark.parametrize("user", [STAFF, STRANGER])
def test_text_is_written_on_request_and_redacted(path, user):
    script = Script(review("supported", "no_claim"))
    verity = script.verity([HideNames()], policy=POLICY, audit=path, audit_text=True)
    verity.verify(f"Ada Lovelace\u2028{QUESTION}", TRUE, f"{TRUE} Thanks, Ada Lovelace!", user=user)
    [line] = lines(path)
    assert line["text"]["question"] == f"[name]\u2028{QUESTION}"
    assert line["text"]["evidence"] == [{"id": "evidence", "text": TRUE}]
    assert "Lovelace" not in path.read_text()


@pytest.mark.parametrize("name", [None, "ours"])
def test_lines_go_through_logging(caplog, name):
    caplog.set_level(logging.INFO)
    verity = Script(TRUE, review("supported")).verity(audit=name and logging.getLogger(name))
    result = verity.ask(QUESTION, EVIDENCE)
    [record] = caplog.records
    assert record.name == (name or "pytest_verity.audit")
    assert json.loads(record.getMessage())["id"] == result.id


def test_a_torn_line_is_kept_apart_and_a_rotated_file_starts_anew(path):
    path.write_text('{"version": 1, "ti')
    verity = Script(*[TRUE, review("supported")] * 2).verity(audit=path)
    first = verity.ask(QUESTION, EVIDENCE)
    torn, whole = path.rename(path.with_suffix(".old")).read_text().splitlines()
    assert (torn, json.loads(whole)["id"]) == ('{"version": 1, "ti', first.id)
    second = verity.ask(QUESTION, EVIDENCE)
    assert [line["id"] for line in lines(path)] == [second.id]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_lines_can_go_to_a_pipe_and_no_lock_file_is_left(path):
    os.mkfifo(path)
    with path.open("r+b", buffering=0) as pipe:
        result = Script(TRUE, review("supported")).verity(audit=path).ask(QUESTION, EVIDENCE)
        assert json.loads(pipe.readline())["id"] == result.id
    assert list(path.parent.iterdir()) == [path]


def test_a_conversation_is_among_the_texts():
    inquiry = Inquiry(QUESTION, (), history=(Turn("user", "Hi"),), asker="Is on Plus.")
    text = texts(inquiry, TRUE, TRUE)["text"]
    assert (text["history"], text["asker"]) == ([{"role": "user", "content": "Hi"}], "Is on Plus.")


def test_an_answer_that_cannot_be_audited_is_not_handed_out(path):
    with pytest.raises(SettingsError, match="audit file can't be opened"):
        Script().verity(audit=path / "missing" / "audit.jsonl")
    verity = Script(TRUE, review("supported")).verity(audit=path)
    path.unlink()
    path.mkdir()
    with pytest.raises(AuditError, match="can't be written"):
        verity.ask(QUESTION, EVIDENCE)


# Each write is cut short, as on a busy disk, so that only the locks keep lines whole.
WRITER = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
from pytest_verity.runtime.audit import Trail

write = os.write
os.write = lambda descriptor, data: write(descriptor, data[:100])
trails = [Trail(sys.argv[1]), Trail(sys.argv[1])]
print(flush=True)
sys.stdin.read()
with ThreadPoolExecutor(4) as pool:
    add = lambda n: trails[n % 2].write({"id": f"{sys.argv[2]}-{n}", "text": "x" * 5000})
    list(pool.map(add, range(60)))
"""


def test_lines_stay_whole_under_threads_and_processes(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, n], **pipes) for n in "abc"]
    for writer in writers:
        with writer.stdout:
            writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(60) for writer in writers] == [0, 0, 0]
    written = sorted(line["id"] for line in lines(path))
    assert written == sorted(f"{name}-{number}" for name in "abc" for number in range(60))
