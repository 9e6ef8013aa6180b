import pytest

from kb.database import KnowledgeBase


@pytest.fixture
def kb(tmp_path):
    """The SQLite base that `cli` uses by default."""
    return KnowledgeBase(tmp_path / "lifelong.db")


@pytest.fixture
def inbox(tmp_path):
    folder = tmp_path / "inbox"
    folder.mkdir()
    return folder
