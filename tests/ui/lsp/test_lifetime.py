import os
import signal
import sys
import time
from pathlib import Path

import pytest
from support.lsp import PATIENCE, Editor
from support.notes import DIARY, KILN, SENTENCE
from support.orchard import GRAFTING, orchard
from support.sites import write_files

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def children(editor):
    lists = Path(f"/proc/{editor.process.pid}/task").glob("*/children")
    return [int(pid) for listed in lists for pid in listed.read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_several_projects_share_a_window_with_files_that_belong_to_none(editor, docs, diary, tmp_path):
    page = write_files(tmp_path / "orchard", orchard()) / "diary.html"
    others = {
        "pottery café/README.md": "[a](gone.md)",
        "app/templates/index.html": '<a href="/login">In</a>',
        "a.py": "",
    }
    for name in others:
        editor.open(write_files(tmp_path, others) / name)
        editor.marked(tmp_path / name)
        assert editor.at("completion", tmp_path / name, "") is None
    editor.notify(
        "textDocument/didOpen", textDocument={"uri": "untitled:1", "languageId": "markdown", "version": 1, "text": ""}
    )
    editor.open(page)
    editor.type(diary, DIARY + SENTENCE)
    editor.marked(diary, KILN)
    editor.marked(page, GRAFTING)
    editor.choose(editor.actions(page, GRAFTING), "Link")
    assert f'<a href="grafting.html">{GRAFTING}</a>' in editor.texts[page]
    assert editor.messages == []


@pytest.mark.parametrize(("name", "bad"), [("linkcbr.toml", "top = 'many'"), ("mkdocs.yml", "site_name: [")])
def test_a_bad_setting_is_told_once_and_may_be_mended(docs, diary, name, bad):
    write_files(docs.parent, {name: bad})
    with Editor() as editor:
        for path in (diary, docs / "index.md"):
            editor.open(path)
            editor.type(path, DIARY + SENTENCE)
            editor.marked(path)
        write_files(docs.parent, {name: "site_name: Pottery" if name == "mkdocs.yml" else ""})
        editor.type(diary, DIARY + SENTENCE + "\n")
        editor.marked(diary, KILN)
        [message] = editor.messages
        assert name in message


@on_linux
def test_a_dead_worker_is_told_once_and_replaced(editor, diary):
    editor.marked(diary)
    for pid in children(editor):
        os.kill(pid, signal.SIGKILL)
    editor.type(diary, DIARY + SENTENCE)
    editor.marked(diary, KILN)
    assert len(editor.messages) == 1


@on_linux
@pytest.mark.parametrize("how", ["exit", "pipe", "SIGTERM", "SIGKILL"])
def test_it_leaves_no_process_behind(diary, how):
    with Editor() as editor:
        editor.open(diary)
        editor.marked(diary)
        started = children(editor)
        assert started
        if how == "pipe":
            editor.process.stdin.close()
        elif how != "exit":
            editor.process.send_signal(getattr(signal, how))
        if how != "exit":
            editor.process.wait(PATIENCE)
    assert how != "exit" or editor.process.returncode == 0
    deadline = time.monotonic() + PATIENCE
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
