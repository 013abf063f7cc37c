"""The ways in which generators turn a heading into an id."""

import re
import unicodedata


def github(heading: str) -> str:
    """As github-slugger: letters, marks, digits and connectors stay, and each space becomes a hyphen."""
    return re.sub(r"[^a-z0-9_ -]", _if_kept_by_github, unicodedata.normalize("NFC", heading).lower()).replace(" ", "-")


def _if_kept_by_github(found: re.Match[str]) -> str:
    category = unicodedata.category(found[0])
    is_enclosed_letter = found[0].islower() or found[0].isupper()  # such as ⓐ, a symbol by its category
    return found[0] if category[0] in "LM" or category in ("Nd", "Nl", "Pc") or is_enclosed_letter else ""


def hugo(heading: str) -> str:
    """Only letters and decimal digits count, so marks and superscripts go."""
    kept = "".join(sign for sign in heading.lower() if sign.isalpha() or sign.isdecimal() or sign in "_- ")
    return kept.replace(" ", "-") or "heading"


def hugo_ascii(heading: str) -> str:
    return hugo(unicodedata.normalize("NFD", heading).encode("ascii", "ignore").decode())


def blackfriday(heading: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", heading.lower())) or "heading"


def unknown(heading: str) -> None:
    """For a site whose headings get no ids, or get them in a way that linkcbr does not know."""


def kramdown_gfm(heading: str) -> str:
    return github(heading.replace("\t", " "))


def kramdown(heading: str) -> str:
    return re.sub(r"^[^a-zA-Z]+|[^a-zA-Z0-9 -]", "", heading).replace(" ", "-").lower() or "section"


def mdbook(heading: str) -> str | None:
    """Rust takes some combining marks for letters, by a property that Python lacks."""
    if not heading.isascii() and any(unicodedata.category(sign)[0] == "M" for sign in heading.replace("\ufe0f", "")):
        return None
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", heading.lower()))


def python_markdown(heading: str, separator: str = "-") -> str:
    """The default of the `toc` extension, which keeps only ASCII."""
    return python_markdown_unicode(unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode(), separator)


def python_markdown_unicode(heading: str, separator: str = "-") -> str:
    return separator.join(re.split(rf"[{re.escape(separator)}\s]+", _words(heading).lower()))


def pymdown(heading: str, separator: str = "-") -> str:
    return pymdown_cased(heading.lower(), separator)


def pymdown_cased(heading: str, separator: str = "-") -> str:
    return _words(heading).replace(" ", separator)


def _words(heading: str) -> str:
    return re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFC", heading)).strip()
