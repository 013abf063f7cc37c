"""What each kind of element means for a link. Reading, locating and checking an edit all go by these lists."""

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LABELS = ("summary", "label", "legend", "caption", "th")
CODE = ("code", "tt", "samp")

# A reader does not see their text as part of the page.
RAW = ("script", "style", "title", "textarea", "iframe")  # which hold no markup
UNREAD = ("svg", "math", "button", "select", "noscript", "template", "object", "canvas", "datalist", "video", "audio",
          "dialog", "rt", "rp")  # fmt: skip

TAKES_NO_LINK = frozenset({"a", "kbd", "pre", "dt", "option", *HEADINGS, *LABELS, *CODE, *RAW, *UNREAD})
