"""A small site to build tests on."""

from support.sites import html_page

TOPICS = {
    "grafting.html": ("Whip Grafting Guide", "Cut scion and stock to matching slopes, then bind them with tape."),
    "pressing.html": ("Cider Pressing Day", "Mill the fruit, stack the pulp in cloths, and turn the screw slowly."),
    "storing.html": ("Winter Fruit Storage", "Wrap each sound apple in paper and lay it on a slatted shelf."),
    "bees.html": ("Mason Bee Houses", "Hang a bundle of hollow reeds where the morning sun will reach it."),
}
GRAFTING = "Whip Grafting Guide"
MENTION = f"<p>Before you start on your own tree, read the {GRAFTING} from start to finish.</p>"


def topic(name, extra="", head="", lang="en"):
    title, text = TOPICS[name]
    return html_page(title, f"<p>{text}</p>\n{extra}", head, lang)


def orchard(diary=MENTION, **changes):
    """Its files. `diary` is the body of diary.html, and `changes` replace pages by their names' stems."""
    files = {name: topic(name) for name in TOPICS}
    files["diary.html"] = html_page("Diary", f"<p>It rained all week, so we stayed in the barn.</p>\n{diary}")
    files |= {f"{stem}.html": html for stem, html in changes.items()}
    menu = "".join(f'<li><a href="{name}">Page {number}</a></li>' for number, name in enumerate(files))
    return files | {"index.html": html_page("Orchard", f"<p>Notes from a village orchard.</p><ul>{menu}</ul>")}
