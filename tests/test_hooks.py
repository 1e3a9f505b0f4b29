import functools
import sys
import types
import warnings

import pytest

# Loaded before pytester starts: YAML's C parser doesn't survive being imported afresh.
import pytest_verity.plugin.controller  # noqa: F401
from pytest_verity import Finding, HookError, Span
from pytest_verity.hooks import Hooks, Specs
from pytest_verity.settings import Settings

SPAN = Span("evidence", 0, 16, "The sky is blue.")


def plugin(**functions):
    module = types.ModuleType("plugin")
    vars(module).update(functions)
    return module


def check(function):
    return Hooks([plugin(verity_check=function)]).check("Zebras hum.", (SPAN,), "Why?")


def test_only_extensions_checks_are_run_and_in_order():
    assert not Hooks().has_checks
    assert Hooks().check("Zebras hum.", (SPAN,), "Why?") == []
    hooks = Hooks(plugin(verity_check=lambda why=why: Finding("objects", why)) for why in "ab")
    assert hooks.has_checks
    assert [finding.reason for finding in hooks.check("A claim.", (), "Why?")] == ["a", "b"]


def test_the_newest_provider_is_asked_first_unless_it_is_to_be_tried_last():
    def offering(name):
        return plugin(verity_provider=lambda: types.SimpleNamespace(complete=print, name=name))

    hooks = Hooks([offering("installed"), offering("conftest")])
    hooks.register(offering("built-in"), trylast=True)
    assert hooks.provider(Settings()).name == "conftest"


def test_an_expectation_goes_to_the_hook_that_takes_it():
    def verity_expect(name, value, outcome):
        return (value == outcome or "they differ") if name == "x-same" else None

    hooks = Hooks([plugin(verity_expect=verity_expect), plugin(verity_expect=lambda: None)])
    assert hooks.expect("x-same", 1, 1) is True
    assert hooks.expect("x-same", 1, 2) == "they differ"
    assert hooks.expect("x-other", 1, 1) is None


@pytest.mark.parametrize("returned", [False, "", 1, ["a miss"]])
def test_an_unclear_expectation_is_an_error_that_names_its_hook(returned):
    with pytest.raises(HookError, match=r"verity_expect hook \(.*test_hooks.py.* for x-tools"):
        Hooks([plugin(verity_expect=lambda: returned)]).expect("x-tools", [], None)


def test_a_check_gets_the_arguments_that_it_names():
    seen = []
    check(lambda question, claim: seen.append((question, claim)))
    check(lambda *, evidence=None, limit=3: seen.append((evidence, limit)))
    check(lambda **everything: seen.append(sorted(everything)))
    assert seen == [("Why?", "Zebras hum."), ((SPAN,), 3), ["claim", "evidence", "question"]]


def test_sound_findings_are_kept():
    assert check(lambda: Finding("objects", "mine")) == [Finding("objects", "mine")]
    cited = check(lambda evidence: Finding("confirms", "mine", list(evidence)))
    assert cited == [Finding("confirms", "mine", (SPAN,))]


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (True, "bool, not a Finding"),
        (False, "bool, not a Finding"),
        (Finding("confirms", "mine"), "confirms but cites no span"),
        (Finding("refutes", "mine"), "refutes but cites no span"),
        (Finding("confirms", "mine", (Span("evidence", 0, 16, "Invented."),)), "other than"),
        (Finding("objects", "mine", (SPAN.text,)), "other than"),
        (Finding("confirms", "mine", SPAN), "not a tuple"),
        (Finding("object", "mine"), "the opinion 'object'"),
        (Finding("objects", ""), "no reason"),
    ],
)
def test_an_unsound_finding_is_an_error_that_names_its_hook(returned, message):
    with pytest.raises(HookError, match=rf"verity_check hook \(.*test_hooks.py:\d+\).*{message}"):
        check(lambda: returned)


@pytest.mark.parametrize(
    "action",
    [lambda: 1 / 0, lambda: next(iter(())), sys.exit, pytest.skip, pytest.xfail, pytest.exit],
)
@pytest.mark.parametrize("hook", [name for name in vars(Specs) if name.startswith("verity_")])
def test_whatever_a_hook_raises_is_an_error(hook, action):
    hooks = Hooks([plugin(**{hook: lambda: action()})])
    calls = {
        "verity_check": lambda: hooks.check("A claim.", (SPAN,), "Why?"),
        "verity_redact": lambda: hooks.redact("text"),
        "verity_provider": lambda: hooks.provider(Settings()),
        "verity_metrics": hooks.metrics,
        "verity_expect": lambda: hooks.expect("x-tools", [], None),
    }
    # Caught by hand: a skip that got through `pytest.raises` would hide this test's failure.
    try:
        outcome = calls[hook]()
    except BaseException as error:
        outcome = error
    assert isinstance(outcome, HookError)


def test_an_interrupt_stays_one():
    def verity_check():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(verity_check)


def test_redactions_chain_in_order():
    first = plugin(verity_redact=lambda text: text.replace("a", "b"))
    second = plugin(verity_redact=lambda text: text.replace("b", "c"))
    assert Hooks([first, second, first]).redact("ab") == "cc"


def test_a_hook_that_two_modules_have_runs_once():
    def verity_redact(text):
        return text + "!"

    modules = [plugin(verity_redact=verity_redact), plugin(verity_redact=verity_redact)]
    assert Hooks(modules).redact("x") == "x!"


@pytest.mark.parametrize(
    "redact", [lambda text: None, lambda text: text.encode(), lambda text: int(text)]
)
def test_a_failed_redaction_is_an_error_that_does_not_quote_the_text(redact):
    with pytest.raises(HookError, match="verity_redact") as caught:
        Hooks([plugin(verity_redact=redact)]).redact("a secret")
    assert "secret" not in str(caught.value)


async def redact_later(text):
    return text


def test_async_hooks_are_refused():
    with pytest.raises(HookError, match="is async"):
        Hooks([plugin(verity_redact=redact_later)])
    with pytest.raises(HookError, match="is async"):
        Hooks([plugin(verity_redact=lambda text: redact_later(text))]).redact("x")


@pytest.mark.parametrize(
    ("name", "function", "message"),
    [
        ("verity_chekc", lambda: None, "did you mean verity_check"),
        ("verity_metric", lambda: None, "did you mean verity_metrics"),
        ("verity_redaction", lambda value: None, "did you mean verity_redact"),
        ("verify_redact", lambda text: None, "did you mean verity_redact"),
        ("verity_check", lambda claims: None, "did you mean 'claim'"),
        ("verity_check", lambda evidense=(): None, "did you mean 'evidence'"),
        ("verity_check", lambda spans: None, "may take, by name: claim, evidence, question"),
        ("verity_redact", lambda *texts: None, "may take, by name: text"),
        ("verity_redact", functools.cache(lambda text: text), "write a plain function"),
    ],
)
def test_a_hook_that_could_not_run_is_an_error(name, function, message):
    with pytest.raises(HookError, match=message):
        Hooks([plugin(**{name: function})])


def test_fixtures_and_helpers_are_not_hooks():
    module = plugin(
        verity_redact=pytest.fixture(lambda tmp_path: None),
        verity_checks=pytest.fixture(lambda request: None),
        verity_client=lambda: None,
        verify_metric=lambda report: None,
        verity_normalise=lambda text: None,
        verity_scrub=lambda text: None,
        verity_expected=lambda case: None,
        verity_named=lambda name: None,
        verity_model="a name",
    )
    assert Hooks([module]).redact("kept") == "kept"


def test_an_objects_methods_are_hooks_and_pluggy_has_no_complaint():
    class Mask:
        def verity_redact(self, text):
            return "*" * len(text)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        hooks = Hooks([Mask()])
        assert hooks.redact("abc") == "***"
        assert hooks.provider(Settings()) is None
        assert hooks.metrics() == []


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(target, source):
        info = tmp_path / "acme-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[pytest_verity]\nacme = {target}\n")
        (tmp_path / "acme_hooks.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    sys.modules.pop("acme_hooks", None)


UPPER = "def verity_redact(text):\n    return text.upper()\n"


def test_an_entry_point_adds_hooks(install):
    install("acme_hooks", UPPER)
    assert Hooks().redact("abc") == "ABC"


@pytest.mark.parametrize(
    ("target", "source", "message"),
    [
        ("acme_hooks", "import not_installed", "acme_hooks can't be loaded: ModuleNotFoundError"),
        ("acme_hooks:verity_redact", UPPER, "has no hook"),
    ],
)
def test_an_entry_point_that_adds_nothing_is_an_error(install, target, source, message):
    install(target, source)
    with pytest.raises(HookError, match=message):
        Hooks()


CASE = """
question: What colour is the door?
evidence: The door's colour is green.
expected: {decision: accept}
"""


@pytest.mark.parametrize(
    ("conftest", "status", "shown"),
    [
        ("def verity_check(claim): return None", 0, "1 passed"),
        ("def verity_check(): return Finding('objects', 'house style')", 1, "house style"),
        ("def verity_check(): pytest.skip('later')", 1, "raised Skipped"),
        ("def verity_redact(text): pass", 1, "returned NoneType"),
        ("def verity_chek(claim): pass", 4, "did you mean verity_check"),
    ],
)
def test_a_conftests_hooks_reach_the_gate(pytester, conftest, status, shown):
    pytester.makeconftest(f"import pytest\nfrom pytest_verity import Finding\n{conftest}")
    pytester.makefile(".yaml", case=CASE)
    result = pytester.runpytest("--verity", "--verity-mode=mock")
    assert result.ret == status
    assert shown in " ".join(" ".join(result.outlines + result.errlines).split())
