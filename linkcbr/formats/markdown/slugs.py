"""The ways in which generators turn a heading into an id."""

import re
import unicodedata


def github(heading: str) -> str:
    # Marks are kept by their category, as `\w` leaves out the vowel signs of Indic scripts.
    kept = re.sub(r"[^\w -]", lambda sign: sign[0] * unicodedata.category(sign[0]).startswith("M"), heading)
    return unicodedata.normalize("NFC", kept).replace("\ufe0f", "").lower().replace(" ", "-")


def hugo(heading: str) -> str:
    """Only letters and decimal digits count, so marks and superscripts go."""
    kept = "".join(sign for sign in heading.lower() if sign.isalpha() or sign.isdecimal() or sign in "_- ")
    return kept.replace(" ", "-") or "heading"


def kramdown_gfm(heading: str) -> str:
    return github("".join(sign for sign in heading.replace("\t", " ") if unicodedata.category(sign) != "No"))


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
