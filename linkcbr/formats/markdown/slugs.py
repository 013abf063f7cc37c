"""The ways in which generators turn a heading into an id."""

import re
import unicodedata
from functools import cache
from html import unescape

_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "&": " and "})
_NOT_PLAIN = re.compile(r"[^a-z0-9_ -]")
_NOT_WORDS = re.compile(r"[^\w\s-]")


def github(heading: str) -> str:
    """As github-slugger: letters, marks, digits and connectors stay, and each space becomes a hyphen."""
    return _NOT_PLAIN.sub(_if_kept_by_github, unicodedata.normalize("NFC", heading).lower()).replace(" ", "-")


def _if_kept_by_github(found: re.Match[str]) -> str:
    category = unicodedata.category(found[0])
    is_enclosed_letter = found[0].islower() or found[0].isupper()  # such as ⓐ, a symbol by its category
    return found[0] if category[0] in "LM" or category in ("Nd", "Nl", "Pc") or is_enclosed_letter else ""


def hugo(heading: str) -> str | None:
    """Only letters and decimal digits count, so marks and superscripts go. So does a URL, if it became a link."""
    if "://" in heading:
        return None
    kept = "".join(sign for sign in unescape(heading).lower() if sign.isalpha() or sign.isdecimal() or sign in "_- ")
    return kept.replace(" ", "-") or "heading"


def hugo_ascii(heading: str) -> str | None:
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
    return re.sub(r"\s", "-", _NOT_WORDS.sub("", heading.lower()))


def vitepress(heading: str) -> str:
    plain = re.sub(r"[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", heading))
    return re.sub(r"^(?=[0-9])", "_", re.sub(r"[\s!-/:-@\[-`{-~\u2018\u2019“”]+", "-", plain).strip("-")).lower()


def eleventy(heading: str) -> str | None:
    """Its filter `slugify`, as far as Latin letters go. It spells other scripts and some signs out by long tables."""
    spelt = unicodedata.normalize("NFC", heading).lower().translate(_SPELT_OUT)
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", spelt))
    if not re.sub("[\u2013\u2014\u2018\u2019“”…\xa0]", "", plain).isascii():
        return None
    return re.sub("[^a-z0-9]+", "-", re.sub(r"(?<=[a-z0-9])'(?=[ts](?:\s|$))", "", plain)).strip("-")


def python_markdown(heading: str, separator: str = "-") -> str:
    """The default of the `toc` extension, which keeps only ASCII."""
    return python_markdown_unicode(unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode(), separator)


def python_markdown_unicode(heading: str, separator: str = "-") -> str:
    return separator.join(_spaces_or(separator).split(_words(heading).lower()))


@cache
def _spaces_or(separator: str) -> re.Pattern[str]:
    return re.compile(rf"[{re.escape(separator)}\s]+")


def pymdown(heading: str, separator: str = "-") -> str:
    return pymdown_cased(heading.lower(), separator)


def pymdown_cased(heading: str, separator: str = "-") -> str:
    return _words(heading).replace(" ", separator)


def _words(heading: str) -> str:
    return _NOT_WORDS.sub("", unicodedata.normalize("NFC", heading)).strip()
