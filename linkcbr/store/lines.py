"""Files of lines that linkcbr writes, and that people, their editors and git may have touched since."""

import re
from collections.abc import Iterator

LINE_END = re.compile(r"\r\n?|\n")  # `splitlines` would also split at characters that JSON leaves unescaped


def decode(data: bytes) -> tuple[str, str]:
    """The encoding and the text. A byte order mark overrules UTF-8."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode("text/plain; charset=utf-8", data)


def numbered_lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped."""
    lines = map(str.strip, LINE_END.split(decode(data)[1]))
    return ((number, line) for number, line in enumerate(lines, 1) if line)
