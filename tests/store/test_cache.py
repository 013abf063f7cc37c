"""When the cache is kept, and when it is dropped."""

import shutil
import subprocess
import sys
from pathlib import Path

import linkcbr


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
