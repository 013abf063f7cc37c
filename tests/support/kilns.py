"""What the tests that build with a generator on Node.js share: awkward headings, and mentions in awkward places."""

from support.pottery import FIRING, TEXT, opened, studio

HEADINGS = (
    "Cooling down",
    "Cooling down",
    "What's next?",
    "1. Über C++ & foo_bar",
    "The `kiln.maxHeat` option",
    "Cones -- and *why* they [bend](https://example.com/)",
    "Café “crème” — brûlée",
    "Done ✅",
    "🎉 Opening day",
    "陶器の焼き方",
    "Ends in a sign !",
)
SECTIONS = "".join(f"## {heading}\n\nSome words about step {number}.\n\n" for number, heading in enumerate(HEADINGS))
GUIDE = f"{TEXT}\n\n{SECTIONS}"
SENTENCES = (
    f"Before the first load, every student reads the {FIRING} with a teacher.",
    f"Our open days always begin with the {FIRING} and a cup of tea.",
    f"Once a bowl is dry, follow the {FIRING} to harden it for good.",
    f"Glaze only pots that went through the {FIRING} some days before.",
)


def titled(title, body="", **front):
    keys = "".join(f"{key}: {value}\n" for key, value in front.items())
    return f"---\ntitle: {title}\n{keys}---\n\n{body}\n"


def mentions(folder, places, suffix=".md", head=""):
    """One page for each of `places`, which has a `%s` where a sentence names the guide."""
    return {
        f"{folder}note-{chr(97 + number)}{suffix}": titled(
            f"Week {number + 1}", head + place % SENTENCES[number % len(SENTENCES)]
        )
        for number, place in enumerate(places)
    }


def examples(folder, href):
    """Three pages that link to the guide, from which the site's spelling is learnt."""
    link = f"[{FIRING}]({href})"
    titles = ("Studio", "Glazing", "Throwing")
    return {
        f"{folder}{title.lower()}.md": titled(title, sentence.replace(FIRING, link))
        for title, sentence in zip(titles, SENTENCES[1:], strict=True)
    }


def written_through_build(folder, files, output, docs="", start="", ending="/index.html"):
    """The diary's source after `apply --all` on a stand-in for the built site, which is served below /site/."""
    built = {}
    for name, text in studio("guide").items():
        title, *paragraphs = text.removeprefix("# ").split("\n\n")
        body = "".join(f"<p>{each}</p>" for each in paragraphs if not each.startswith("#"))
        path = "index.html" if name == "index.md" else name.removesuffix(".md") + ending
        built[f"{output}/{start}{path}"] = f"<title>{title}</title><main><h1>{title}</h1>{body}</main>"
    files = files | studio("guide", folder=docs) | built
    opened(folder, files, output, source=folder, base_url="/site/", min_probability=0.1).apply_all()
    return (folder / docs / "diary.md").read_text(encoding="utf-8")
