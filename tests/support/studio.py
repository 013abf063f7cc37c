"""A pottery studio's notes in Markdown, to be laid out as any generator wants them."""

from linkcbr import Assistant
from support.sites import write_files

GLAZE = "Ash Glaze Recipe"
MENTION = f"New members should read the {GLAZE} before they mix anything."

_TEXTS = {
    GLAZE: "Sieve the wood ash twice and wash it in rainwater. Mix it with feldspar and a little ball clay.",
    "Kiln Firing Log": "Raise the heat slowly until the cones bend. Close the damper and let it cool for a day.",
    "Wheel Throwing Notes": "Centre the lump with wet hands. Open it with a thumb and draw the wall upwards.",
    "Studio Diary": "Tuesday was quiet, so we swept the floor and sorted the shelves. The kettle broke again.",
}


def yaml(title, body="", front=""):
    return f"---\ntitle: {title}\n{front}\n---\n\n{_TEXTS.get(title, 'A short note.')}\n\n{body}\n"


def toml(title, body="", front=""):
    return f'+++\ntitle = "{title}"\n{front}\n+++\n\n{_TEXTS.get(title, "A short note.")}\n\n{body}\n'


def plain(title, body="", front=""):
    return f"# {title}\n\n{_TEXTS.get(title, 'A short note.')}\n\n{body}\n"


def studio(href, folder="", page=yaml, glaze="glaze.md", diary=MENTION, front=""):
    """Two pages link to `glaze` by `href`, unless that is None. diary.md only mentions it."""
    link = f"[{GLAZE}]({href})" if href else "notes"
    files = {
        glaze: page(GLAZE, front=front),
        "kiln.md": page("Kiln Firing Log", f"Last winter we tested the {link} on every shelf."),
        "wheel.md": page("Wheel Throwing Notes", f"Bowls look best if you follow the {link} closely."),
        "diary.md": page("Studio Diary", diary),
    }
    return {folder + name: text for name, text in files.items()}


def listing(*hrefs):
    return "".join(f"- [Item {number}]({href})\n" for number, href in enumerate(hrefs))


def opened(folder, files):
    return Assistant(write_files(folder, files), cache=False, min_probability=0.05)


def addresses(folder, files):
    return {name: page.address for name, page in opened(folder, files).site.pages.items()}


def broken(folder, files):
    return {link.href for link in opened(folder, files).check().broken}


def applied(folder, files):
    """The text of diary.md after `apply --all`."""
    opened(folder, files).apply_all()
    return next(folder.rglob("*diary.md")).read_text(encoding="utf-8")


HEADINGS = """
## Cones -- and --- heat

## What's "next"...

## 1. Über `--dry` foo_bar & C++ (x²)

## *Slow* [fire](https://fire.example/)

## Same

## Same

## Own name {#own}

<h3>In HTML</h3>
"""
