"""From the bytes of a Markdown or configuration file to text."""

from linkcbr.errors import PageError


def encoding_of(data: bytes) -> str:
    from w3lib.encoding import html_encoding

    # Outside HTML, `<meta charset>` is an example and declares nothing.
    return html_encoding(None, data.replace(b"<", b" "))


def decode_text(data: bytes) -> str:
    from w3lib.encoding import to_unicode

    text = to_unicode(data, encoding_of(data)).removeprefix("\ufeff")
    if "\0" in text:
        raise PageError("it holds binary data, not text")
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
