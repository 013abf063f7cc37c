"""What each kind of element means for a link. Reading, locating and checking an edit all go by these lists."""

import re

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LABELS = ("summary", "label", "legend", "caption", "th")
CODE = ("code", "tt", "samp")

# A reader does not see their text as part of the page.
RAW = ("script", "style", "title", "textarea", "iframe")  # which hold no markup
UNREAD = ("svg", "math", "button", "select", "noscript", "template", "object", "canvas", "datalist", "video", "audio",
          "dialog", "rt", "rp")  # fmt: skip

TAKES_NO_LINK = frozenset({"a", "kbd", "pre", "dt", "option", *HEADINGS, *LABELS, *CODE, *RAW, *UNREAD})

SWITCH = "linkcbr-switch"  # stands for a comment that turns proposals off or on, since parsing drops comments


def switch_in(comment: str) -> str:
    """The element for a comment such as `linkcbr: off`, or nothing for any other."""
    found = re.fullmatch(r"\s*linkcbr[\s:-]+(off|on|skip)\s*", comment, re.IGNORECASE) if len(comment) < 80 else None
    return f'<{SWITCH} title="{found[1].lower()}"></{SWITCH}>' if found else ""
