"""What the name of a file says about its page."""

import re

from linkcbr import urls

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
MDX_SUFFIX = ".mdx"
RST_SUFFIXES = (".rst", ".rest")
PAGE_SUFFIXES = (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, MDX_SUFFIX, *RST_SUFFIXES)  # of every format
INDEX_NAMES = ("index", "_index", "README")
DOCS_FOLDERS = ("docs", "doc", "content")

# What tests and other people's code keep there is not this project's writing.
FIXTURES = frozenset(
    {"test", "tests", "testsuite", "testdata", "__tests__", "e2e", "__e2e__", "fixture", "fixtures", "__fixtures__"}
    | {"__snapshots__", "playground", "vendor", "third_party", "site-packages"}
)
_ABOUT_THE_PROJECT = ("readme", "license", "licence", "contributing", "changelog", "code_of_conduct", "security",
                      "agents.", "claude.")  # fmt: skip

_ENDING = re.compile(
    rf"(?:(?:^|/)(?:{'|'.join(INDEX_NAMES)}))?(?:{'|'.join(map(re.escape, PAGE_SUFFIXES))})$|/$", re.IGNORECASE
)


def is_markdown_name(name: str) -> bool:
    return name.lower().endswith(MARKDOWN_SUFFIXES)


def is_markdown_or_mdx(name: str) -> bool:
    return name.lower().endswith((*MARKDOWN_SUFFIXES, MDX_SUFFIX))


def is_page_name(name: str) -> bool:
    """Whether a file of this name is in a format that linkcbr reads."""
    return name.lower().endswith(PAGE_SUFFIXES)


def is_index(name: str) -> bool:
    """Whether the page stands for its folder."""
    return name.rpartition("/")[2].rpartition(".")[0] in INDEX_NAMES


def is_about_the_project(name: str) -> bool:
    """Whether it is a README, a changelog or the like, which any repository may have."""
    return name.rpartition("/")[2].lower().startswith(_ABOUT_THE_PROJECT)


def folder_of(name: str) -> str:
    """With its last slash, or empty at the top."""
    return name[: name.rfind("/") + 1]


def bare_path(path: str) -> str:
    """guide/x for each of guide/x.md, guide/x/, guide/x.html and guide/x/index.html, which are one page."""
    return _ENDING.sub("", urls.composed(path))


def published_address(name: str, as_folder: bool) -> str:
    """Where most generators publish the page: guide/x/ or guide/x.html."""
    if is_index(name):
        return folder_of(name) + ("" if as_folder else "index.html")
    return name.rpartition(".")[0] + ("/" if as_folder else ".html")


def file_at(address: str) -> str:
    """The file that a static host serves at `address`."""
    return address + "index.html" if address[-1:] in ("", "/") else address


def title_from_name(name: str) -> str:
    words = re.sub("[-_]", " ", published_address(name, True).rstrip("/").rpartition("/")[2]) or "Home"
    return words.capitalize() if words.islower() else words
