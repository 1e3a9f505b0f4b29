import textwrap

import pytest

from pytest_verity.cases import load_file


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def load(root):
    def load(content, name="case.yaml", *, explicit=False):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return load_file(path, root, explicit=explicit)

    return load


@pytest.fixture
def cases(load):
    def cases(content, name="case.yaml"):
        loaded = load(content, name)
        assert loaded.problems == []
        return loaded.cases

    return cases


@pytest.fixture
def problems(load):
    return lambda *given, **options: [str(each) for each in load(*given, **options).problems]
