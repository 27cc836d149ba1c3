import pytest

from tests.ml.tiny import make_tiny_model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny, random model of the named family."""
    folders = {}

    def folder_of(family):
        if family not in folders:
            folders[family] = make_tiny_model(family, tmp_path_factory.mktemp(family))
        return str(folders[family])

    return folder_of


@pytest.fixture
def exact(monkeypatch):
    monkeypatch.setenv("CLOZE_DEVICE", "cpu")
    monkeypatch.setenv("CLOZE_PRECISION", "fp32")
