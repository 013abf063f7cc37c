"""YAML whose aliases stand for far more than was written."""

import pytest
from support.sites import write_files

from linkcbr import Assistant
from linkcbr.formats.safe_yaml import load_yaml


def doubling(form):
    return "a0: &a0 {x: y}\n" + "".join(f"a{n + 1}: &a{n + 1} {form.replace('@', f'*a{n}')}\n" for n in range(60))


@pytest.mark.parametrize(
    "text", [doubling("[@, @]"), doubling("{<<: [@, @]}"), "a: &a [*a]"], ids=["lists", "merges", "circle"]
)
def test_runaway_aliases_are_refused_and_the_page_is_still_read(tmp_path, text):
    with pytest.raises(ValueError, match="aliases"):
        load_yaml(text)
    write_files(tmp_path, {"page.md": f"---\n{text}\ndraft: true\n---\n\nSome words.\n"})
    assert Assistant(tmp_path).site.pages["page.md"].meta.state == "draft"


def test_ordinary_aliases_are_followed():
    assert load_yaml("base: &b {x: y}\nown: {<<: *b, z: w}")["own"] == {"x": "y", "z": "w"}
