import pytest
from support.lsp import Editor
from support.notes import notes
from support.sites import write_files


@pytest.fixture
def docs(tmp_path):
    return write_files(tmp_path / "pottery café", notes()) / "docs"


@pytest.fixture
def diary(docs):
    return docs / "diary.md"


@pytest.fixture
def editor(diary):
    """With the diary open. A fault of the server's own fails the test."""
    with Editor() as running:
        running.open(diary)
        yield running
    assert not [text for text in (*running.messages, *running.logs) if "fault" in text or "Error" in text]
