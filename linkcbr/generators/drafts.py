"""Pages that have a file and are not published: drafts, posts of the future, and parts of other pages."""

import time

from msgspec.structs import replace

from linkcbr.model import Page

FROM, UNTIL = "from", "until"  # the keys of the notes that say when a page is published, in seconds since the epoch
_LEFT_OUT = ("left out", "")


def is_published(page: Page) -> bool:
    return _LEFT_OUT not in page.notes


def left_out(page: Page) -> Page:
    """It still gets proposals, but is no target, and a link to it from a published page is broken."""
    return replace(page, notes=(*page.notes, _LEFT_OUT), aliases=(), meta=replace(page.meta, state="draft"))


def as_part(page: Page) -> Page:
    """For a page that only others show, so that what its relative links and fragments mean is not known."""
    return replace(left_out(page), is_address_known=False, has_unseen_ids=True)


def as_of_now(page: Page) -> Page:
    """Left out if its time has not come or is over. A page's cached reading cannot say so."""
    now = time.time()
    is_early = any(float(moment) > now for moment in page.noted(FROM))
    return left_out(page) if is_early or any(float(moment) <= now for moment in page.noted(UNTIL)) else page
