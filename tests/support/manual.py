"""The examples in the manual."""

import re

from support.sites import PROJECT

PAGES = {
    path.relative_to(PROJECT).as_posix(): path.read_text(encoding="utf-8")
    for path in (PROJECT / "README.md", PROJECT / "sample_sites/README.md", *sorted(PROJECT.glob("docs/**/*.md")))
}


def blocks(page, *languages):
    """The page's blocks of code in these languages."""
    found = re.findall(r"^```(\w*)\n(.*?)^```$", PAGES[page], re.MULTILINE | re.DOTALL)
    return [code for language, code in found if language in languages]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]
