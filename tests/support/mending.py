"""A small MkDocs project on pottery, to break and to mend."""

import subprocess

from support.sites import write_files

CONFIGURATION = """site_name: Pottery
nav:
  - index.md
  - Glazing: guide/glazing.md
  - Firing: guide/firing.md
  - guide/index.md
  - reference/index.md
  - reference/clays.md
  - reference/tools.md
  - news/lead.md
"""
PAGES = {
    "index.md": """# Pottery

Begin with [the guide](guide/index.md), and read about [glazing](guide/glazing.md) before you buy anything.
Every pot needs a [bisque firing](guide/firing.md#bisque-firing) before it takes any colour.
""",
    "guide/index.md": """# Guide

These pages take a pot from wet clay to the shelf, and end with [firing](firing.md) it twice.
""",
    "guide/glazing.md": """# Glazing

A glaze is a thin coat of glass that seals the pot and gives it colour.
The [other chapters](index.md) come first, and you need some [tools](../reference/tools.md) too.

## Dipping

Hold the pot by its foot and dip it into the bucket for three seconds, then let it drain.

## Brushing

Lay on three even coats with a soft brush, and let each of them dry before the next.
""",
    "guide/firing.md": """# Firing

Heat turns clay into ceramic, slowly on the way up and slowly on the way down.

## Bisque firing

The first firing drives out the water and leaves the pot porous, so that it takes a glaze.

## Cooling the kiln

Leave the lid shut until the kiln is below one hundred degrees, or the pots will crack.
Pots that were [dipped](glazing.md#dipping) may stick to the shelf even so.
""",
    "reference/index.md": """# Reference

Look up [clay bodies](clays.md) here, and the tools that the studio keeps.
""",
    "reference/clays.md": """# Clay bodies

Earthenware, stoneware and porcelain mature at different temperatures.
Porcelain suffers most if you hurry while [the kiln cools](../guide/firing.md#cooling-the-kiln) overnight.
""",
    "reference/tools.md": """# Tools

A wire, a sponge, a needle and a wooden rib are enough for the first year at the wheel.
""",
    "news/lead.md": """# Safety advisory: lead in old frits

Frits that were sold before this year may leach lead into food. Stop using them on plates and cups.
""",
}


def kiln(folder, **more):
    """`more` has a text to add for some pages, by the last part of their names."""
    pages = {name: text + "\n" + more.get(name.rpartition("/")[2][:-3], "") for name, text in PAGES.items()}
    return write_files(folder, {"mkdocs.yml": CONFIGURATION} | {f"docs/{name}": text for name, text in pages.items()})


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Change")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts}


def reword(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
