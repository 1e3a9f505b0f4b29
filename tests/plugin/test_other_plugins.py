import shutil
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.loopback import failure
from tests.plugin.conftest import EVIDENCE, UNSURE, WRONG, said

METRIC = """
from pytest_verity import Metric
def verity_metrics(): return [Metric("short", lambda case: len(case.draft) < 20)]
"""


def run(project, *arguments):
    """In a process of its own, as xdist's workers and coverage need."""
    ours = ["-p", "pytest_verity.plugin.entry", "--verity", "--verity-json=report.json"]
    return project.pytester.runpytest_subprocess(*ours, *arguments, timeout=180)


def spread(project, *arguments):
    return run(project, "-p", "xdist.plugin", *arguments)


def test_xdist_gives_the_same_report_baseline_and_status(shop):
    shop.cases(*"abcdef")
    shop.write("cases/conftest.py", METRIC)
    shop.answers(a=WRONG, b=UNSURE)
    shop.accept()
    alone = shop.baseline
    (shop.path / "verity-baseline.json").unlink()
    assert spread(shop, "-n2", "--verity-update-baseline").ret == 0
    assert shop.baseline == alone

    shop.cases(*"abcde")
    shop.answers(a=WRONG, c=UNSURE + " \ud83d", d="")
    status, report = shop.gate().ret, shop.report
    assert (spread(shop, "-n2").ret, shop.report) == (status, report)
    assert [report[key] for key in ("fixed", "regressed", "vanished")] == [["b"], ["c"], ["f"]]


def test_xdist_gives_the_same_status_for_a_bad_file_and_for_stopping(shop):
    shop.answers(a=WRONG)
    assert spread(shop, "-n1", "-x").ret == 1
    shop.write("cases/bad.yaml", "question: [")
    assert (spread(shop, "-n1").ret, shop.outcomes) == (2, {})


def test_a_crashed_workers_case_is_an_error(shop):
    shop.answers(b="crash")
    assert spread(shop, "-n1", "--verity-update-baseline").ret == 1
    assert shop.outcomes == {"a": "passed", "b": "error", "c": "passed"}
    assert not (shop.path / "verity-baseline.json").exists()


def test_workers_share_the_concurrency_and_their_calls_are_added_up(project, api):
    project.cases(*"abcdefghijklmnop")
    api.delay = 0.1
    result = spread(project, "-n2", "--verity-record", "-o", "verity_concurrency=4")
    assert (result.ret, len(api.requests)) == (0, 32)
    assert "Spent 32 calls" in said(result)
    assert 2 <= api.most_at_once <= 4


def test_a_socket_worker_needs_only_its_own_checkout(shop, tmp_path_factory):
    shop.answers(b=WRONG)
    elsewhere = tmp_path_factory.mktemp("elsewhere") / "checkout"
    shutil.copytree(shop.path, elsewhere)
    shop.write("app.py", "raise SystemExit('only the worker runs the app')")
    serve = (
        "import socket, sys, execnet.script.socketserver as server\n"
        "from execnet.gateway_base import get_execmodel\n"
        "server.execmodel = get_execmodel('thread')\n"
        "server.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)"
    )

    def through_a_socket(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            fd, port = listener.fileno(), listener.getsockname()[1]
            command = [sys.executable, "-c", serve, str(fd)]
            with subprocess.Popen(command, cwd=elsewhere, pass_fds=[fd]) as worker:
                try:
                    where = f"socket=127.0.0.1:{port}//chdir={elsewhere}"
                    return spread(shop, "-d", "--tx", where, "-o", "testpaths=cases", *arguments)
                finally:
                    worker.kill()

    assert through_a_socket("--verity-update-baseline").ret == 0
    assert through_a_socket().ret == 0
    assert shop.outcomes == {"a": "passed", "b": "known_miss", "c": "passed"}
    assert shop.report["cases"][0]["path"] == "cases/shop.yaml"
    assert [path.name for path in elsewhere.glob("*.json")] == ["answers.json"]


@pytest.mark.parametrize("worker", ["socket=127.0.0.1:{port}", "2*popen//chdir=elsewhere"])
def test_recording_is_refused_where_a_worker_would_keep_the_cassettes(project, api, worker):
    project.cases("a")
    where = worker.format(port=urlsplit(api.url).port)
    result = spread(project, "--verity-record", "-d", "--tx", where)
    assert (result.ret, api.requests) == (pytest.ExitCode.USAGE_ERROR, [])
    assert "Record with -n" in said(result)


def test_beside_recording_asyncio_cov_and_randomly(project, api):
    project.cases(*"abcdef")
    project.write(
        "test_others.py",
        "import os, pytest, requests\n"
        "@pytest.mark.vcr\n"
        "def test_vcr(): assert requests.post(os.environ['LLM_BASE_URL'], json={}).ok\n"
        "@pytest.mark.asyncio\n"
        "async def test_async(verity):\n"
        f"    assert (await verity.ask_async('How long?', {EVIDENCE!r})).grade == 'A'\n",
    )
    others = ["--cov=.", "-prandomly", "-precording", "-pasyncio", "-ppytest_cov"]
    run(project, *others, "--verity-record", "--record-mode=once").assert_outcomes(passed=8)
    calls, cases = len(api.requests), project.report["cases"]
    result = run(project, *others, "--block-network")
    result.assert_outcomes(passed=8)
    assert (len(api.requests), project.report["cases"]) == (calls, cases)
    assert "TOTAL" in said(result)
    assert "Unused" not in said(result)


def test_xdist_refuses_another_projects_cases_as_one_process_does(shop):
    shop.write("cases/verity-baseline.json", "{}")
    result = spread(shop, "-n1")
    assert (result.ret, "belongs to the project in" in said(result)) == (4, True)


def test_a_request_that_a_worker_had_to_change_is_in_the_summary(project, api):
    project.cases("a")
    api.script(failure(400, "Unsupported parameter: 'temperature' is not supported"))
    assert spread(project, "-n1", "--verity-record").ret == 0
    (change,) = project.report["run"]["request_changes"]
    assert "temperature" in change
    assert change in project.report["notes"]
