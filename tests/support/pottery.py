"""A few pages about pottery, for tests of how sources are read and written."""

from linkcbr import Assistant
from support.sites import write_files

FIRING = "Bisque Firing Schedule"
TEXT = "Warm the kiln slowly, since damp clay will burst. Hold the heat for an hour, and let it cool overnight."
MENTION = f"Before the first load, every student reads the {FIRING} with a teacher."


def page(title, body=""):
    return f"# {title}\n\n{body}\n"


def studio(link=f"[{FIRING}](firing.md)", new=MENTION, folder="", target="firing.md"):
    """Three pages hold `link`, and diary.md holds `new`."""
    files = {
        "index.md": page("Studio", f"Our open days always begin with the {link} and a cup of tea."),
        "glaze.md": page("Glazing", f"Glaze only pots that went through the {link} some days before."),
        "wheel.md": page("Throwing", f"Once a bowl is dry, follow the {link} to harden it for good."),
        "diary.md": page("Diary", new),
        target: page(FIRING, f"{TEXT}\n\n## Cooling down\n\nNever open the lid while the bricks still glow."),
    }
    return {folder + name: text for name, text in files.items()}


def opened(folder, files, path="", **settings):
    return Assistant(write_files(folder, files) / path, cache=False, **settings)


def broken(folder, files, path="", **settings):
    return [link.href for link in opened(folder, files, path, **settings).check().broken]


def links(*hrefs):
    return "".join(f"- [Link {number}]({href})\n" for number, href in enumerate(hrefs)) + "\n"


def written(folder, files, name="diary.md", **settings):
    """The text of one file after `apply --all`."""
    opened(folder, files, min_probability=0.1, **settings).apply_all()
    return (folder / name).read_text(encoding="utf-8")
