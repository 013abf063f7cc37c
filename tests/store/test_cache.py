"""When the cache is kept, and when it is dropped."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from support.sites import write_files

import linkcbr
from linkcbr.store import cache


def test_the_cache_outlives_new_bytecode_but_not_a_changed_program(tmp_path):
    package = tmp_path / "linkcbr"
    shutil.copytree(Path(linkcbr.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "data"))

    def ask(call):
        program = f"from linkcbr.store.cache import Cache; print(Cache('site').{call})"
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).strip()

    ask("save('name', 'key', 7)")
    (package / "__pycache__").mkdir(exist_ok=True)
    (package / "__pycache__" / "arrays.cpython-311.pyc").touch()
    assert ask("load('name', 'key', int)") == "7"
    (package / "arrays.py").touch()
    assert ask("load('name', 'key', int)") == "None"


def filled(site, days_ago):
    stored = cache.Cache(site)
    stored.save("name", "key", "x" * 1000)
    os.utime(stored.folder, (time.time() - days_ago * 86_400,) * 2)
    return stored.folder


def test_caches_that_nobody_has_used_for_a_month_are_deleted():
    used, recent = filled("used", 0), filled("recent", 20)
    old = filled("old", 40)
    foreign = write_files(old.with_name("0" * 32), {"notes.txt": "of another program"})
    for folder in (used, foreign):
        os.utime(folder, (0, 0))
    assert cache.Cache("used").load("name", "key", str)
    filled("new", 0)
    assert [folder.exists() for folder in (old, used, recent, foreign)] == [False, True, True, True]


def test_beyond_the_size_limit_the_oldest_caches_are_deleted(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    folders = [filled(str(days), days) for days in (3, 2, 1)]
    assert [folder.exists() for folder in folders] == [False, True, True]
