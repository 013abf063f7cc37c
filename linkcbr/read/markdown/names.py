"""What the name of a Markdown file says about its page."""

import re


def is_index(name: str) -> bool:
    return name.rpartition("/")[2].rpartition(".")[0] in ("index", "_index", "README")


def published_address(name: str, as_folder: bool) -> str:
    folder = name[: name.rfind("/") + 1]
    if is_index(name):
        return folder if as_folder else folder + "index.html"
    return name.rpartition(".")[0] + ("/" if as_folder else ".html")


def title_from_name(name: str) -> str:
    words = re.sub("[-_]", " ", published_address(name, True).rstrip("/").rpartition("/")[2]) or "Home"
    return words.capitalize() if words.islower() else words
