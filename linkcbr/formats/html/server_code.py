"""PHP, ASP and ERB in a page. A parser of HTML takes `<%` for text, and ends `<?php` at the first `>`."""

import re

from linkcbr.formats.html.source import MARKUP

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def without_server_code(html: str) -> str:
    """Code in attributes stays. So do the tags that code prints, since they may hold links and ids."""
    return MARKUP.sub(lambda found: "".join(_TAG.findall(found[0])) if found[0][1] in "?%" else found[0], html)
