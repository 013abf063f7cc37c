"""The table of generators."""

import subprocess
import sys

import pytest

from linkcbr.generators.registry import GENERATORS, HTML, MARKDOWN


@pytest.mark.parametrize("kind", [*GENERATORS, MARKDOWN, HTML], ids=lambda kind: kind.name)
def test_each_row_names_a_class_of_its_own_name(kind):
    assert (kind.load().name, kind.load().configurations) == (kind.name, kind.configurations)


def test_a_site_imports_only_its_own_generator(tmp_path):
    (tmp_path / "index.html").write_text("<p>Hello")
    script = "import sys, linkcbr; linkcbr.Assistant(sys.argv[1]).check(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True).stdout.split()
    assert "linkcbr.generators.html" in modules
    assert not {f"linkcbr.generators.{kind.reader.partition(':')[0]}" for kind in GENERATORS} & set(modules)
