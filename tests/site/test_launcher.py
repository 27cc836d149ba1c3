"""The choices that run.py makes. CI runs it for real, in a fresh clone."""

import pytest

import run


@pytest.fixture
def pip_calls(tmp_path, monkeypatch):
    (tmp_path / "requirements.txt").write_text("django==5.2\ntorch==2.0\n")
    (tmp_path / "constraints.txt").write_text("")
    calls = []
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "pip", lambda *words: calls.append(words) or True)
    monkeypatch.setattr(run, "pip_has_mirror", lambda: False)
    return calls


def test_packages_are_installed_again_only_when_the_list_changes(pip_calls):
    run.install("requirements.txt")
    run.install("requirements.txt")
    torch, rest = pip_calls
    assert torch[-1].startswith("torch==2.0")
    assert "-r" in rest
    (run.ROOT / "constraints.txt").write_text("idna==3.0\n")
    run.install("requirements.txt")
    assert len(pip_calls) == 4


def test_an_interrupted_install_is_taken_up_again(pip_calls, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setattr(run, "pip", lambda *words: "-r" not in words)
        with pytest.raises(run.SetupError, match="same command"):
            run.install("requirements.txt")
    run.install("requirements.txt")
    assert "-r" in pip_calls[-1]


@pytest.mark.parametrize("has_mirror", [False, True])
def test_linux_without_a_gpu_never_asks_for_the_cuda_build(monkeypatch, has_mirror):
    monkeypatch.setattr(run, "pip_has_mirror", lambda: has_mirror)
    sources = run.torch_sources("torch==2.0", "cpu", "linux")
    assert [source[-1] for source in sources] == ["torch==2.0+cpu"] * (1 + has_mirror)


@pytest.mark.parametrize(
    "filename", ["requirements.txt", "requirements-dev.txt", "constraints.txt"]
)
def test_every_package_is_pinned(filename):
    lines = (run.ROOT / filename).read_text().splitlines()
    assert not [line for line in lines if line[:1].isalpha() and "==" not in line]
