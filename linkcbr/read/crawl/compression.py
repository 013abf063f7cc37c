"""Unpacking gzip in bounded steps."""

import zlib
from collections.abc import Iterable, Iterator

CHUNK_BYTES = 256 * 1024
GZIP_START = b"\x1f\x8b"


def gunzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Raises `zlib.error` if the data is damaged or ends early. urllib3's own decoder takes a part for the whole."""
    member = zlib.decompressobj(16 + zlib.MAX_WBITS)
    for chunk in chunks:
        while chunk:
            if member.eof:
                if chunk[0] != GZIP_START[0]:  # browsers ignore what a script prints after the data
                    return
                member = zlib.decompressobj(16 + zlib.MAX_WBITS)
            yield member.decompress(chunk, CHUNK_BYTES)
            chunk = member.unused_data if member.eof else member.unconsumed_tail
    if not member.eof:
        raise zlib.error("the data ends early")


def joined(chunks: Iterable[bytes], max_bytes: int) -> bytes:
    """No more chunks are read once there are more than `max_bytes`."""
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > max_bytes:
            break
    return bytes(data)
