"""Imports run downward only, those inside functions too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "pytest_verity"
TOP_FIRST = [
    "cli",
    "plugin",
    "trials",
    "reports",
    "gate",
    "cassettes",
    "cases",
    "runtime",
    "providers",
    "pipeline",
    "rules",
    "audit",
    "review",
    "text",
    "documents",
    "conversation",
    "hooks",
    "settings",
    "extracting",
    "files",
    "explaining",
    "display",
    "sources",
    "limits",
    "migrate",
    "models",
    "errors",
]
# The package's own __init__.py only names the public API.
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1:] for name in names if name.startswith("pytest_verity."))


def layers_imported(path):
    return (parts[0] for parts in imported(path))


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_no_module_imports_from_above():
    upward = [
        (path.name, layer)
        for path in MODULES
        for layer in layers_imported(path)
        if TOP_FIRST.index(layer) < TOP_FIRST.index(layer_of(path))
    ]
    assert upward == []


def test_nothing_imports_the_insides_of_the_rules():
    outside = [path for path in MODULES if layer_of(path) != "rules"]
    used = {tuple(parts) for path in outside for parts in imported(path) if parts[0] == "rules"}
    assert used == {("rules", "Reviewer")}


def test_the_modules_of_cassettes_import_in_no_circle():
    graph = {
        path.stem: {parts[1] for parts in imported(path) if parts[0] == "cassettes"}
        for path in (PACKAGE / "cassettes").glob("*.py")
    }
    order = list(TopologicalSorter(graph).static_order())  # which raises for a circle
    assert order.index("clients") < order.index("network") < order.index("recorder")
