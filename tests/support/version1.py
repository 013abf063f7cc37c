"""The small sites on which release 0.1.0 wrote the files in store/version1/. Their text must stay as it is."""

from support.sites import html_page

TOPICS = {
    "grafting": ("Whip Grafting Guide", "Cut scion and stock to matching slopes, then bind them with tape."),
    "pressing": ("Cider Pressing Day", "Mill the fruit, stack the pulp in cloths, and turn the screw slowly."),
    "storing": ("Winter Fruit Storage", "Wrap each sound apple in paper and lay it on a slatted shelf."),
    "bees": ("Mason Bee Houses", "Hang a bundle of hollow reeds where the morning sun will reach it."),
    "pruning": ("Summer Pruning Rules", "Shorten the new side shoots to three leaves once they turn woody."),
}
DIARY = [f"When the rain stops, read the {title} from start to finish." for title, _ in TOPICS.values()]
PAGES = {name: (title, [text]) for name, (title, text) in TOPICS.items()} | {"diary": ("Diary", DIARY)}


def _markdown(folder, heading):
    return {
        f"{folder}/{name}.md": "\n\n".join([heading.format(title), *text]) + "\n"
        for name, (title, text) in PAGES.items()
    }


def _html():
    pages = {
        f"www/{name}.html": html_page(title, "\n".join(f"<p>{line}</p>" for line in text))
        for name, (title, text) in PAGES.items()
    }
    return pages | {
        "www/index.html": html_page(
            "Orchard", '<p>See the <a href="diary.html">diary</a> and <a href="gone.html">map</a>.</p>'
        )
    }


_HOME = "# Orchard\n\nSee the [diary](diary.md) and the [map](gone.md).\n"
_HUGO_HOME = "---\ntitle: Orchard\n---\n\nSee the [diary](/notes/diary/) and the [map](/gone/).\n"
SITES = {
    "plain": _markdown("docs", "# {}")
    | {"docs/index.md": _HOME, "README.md": "# Notes\n\nRead the [manual](docs/index.md).\n"},
    "mkdocs": _markdown("docs", "# {}") | {"docs/index.md": _HOME, "mkdocs.yml": "site_name: Orchard\n"},
    "hugo": _markdown("content/notes", "---\ntitle: {}\n---")
    | {"content/_index.md": _HUGO_HOME, "hugo.toml": 'baseURL = "https://example.org/"\n'},
    "html": _html(),
}
