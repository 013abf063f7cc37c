"""The symptoms of a case that are not keywords: Haffner et al., sections 4.2 to 4.4."""

from linkcbr.model import Meta, Page

STATE_VALUES = {"draft": 0.25, "reviewed": 0.5, "exported": 0.75, "published": 1.0}


def attributes(page: Page, now: float, author_order: str = "auto", versions_behind: int = 0) -> dict[str, float]:
    """Each attribute that is known for `page`. The colon keeps their names apart from keywords."""
    found: dict[str, float | None] = {
        f"author: {name}": weight for name, weight in author_weights(page.meta.authors, author_order).items()
    }
    found["validation:"] = validation(page.meta.created, page.meta.expires, now)
    found["availability:"] = availability(page.meta, versions_behind)
    department, value = structure(page.address)
    found[f"structure: {department}/"] = value
    return {name: value for name, value in found.items() if value is not None}


def author_weights(authors: tuple[str, ...], order: str = "auto") -> dict[str, float]:
    """Section 4.2: 1, 1/2, 1/3 and so on, or 1 for all if they stand in the order of the alphabet."""
    surnames = [(name.partition(",")[0].split() or [""])[-1].casefold() for name in authors]
    is_equal = order == "equal" or (order == "auto" and surnames == sorted(surnames))
    return {name: 1 if is_equal else 1 / place for place, name in enumerate(authors, 1)}


def validation(created: float | None, expires: float | None, now: float) -> float | None:
    """Section 4.3: 1 during the page's lifetime, and less the further outside it.

    Equations 2 and 3 exceed 1 as printed. This is 1 - 1/printed, which joins Equation 1 at both ends.
    """
    if created is None or expires is None:
        if expires is not None and expires < now:
            return None  # past an expiry, but there is no lifetime to measure the distance by
        return None if created is None and expires is None else 1.0
    if expires <= created:
        return None
    lifetime = expires - created
    return lifetime / (lifetime + max(0, created - now, now - expires))


def availability(meta: Meta, versions_behind: int) -> float | None:
    """The paper names the publishing state and the version, and no formula."""
    if meta.state is None and meta.version is None and not versions_behind:
        return None
    return STATE_VALUES[meta.state or "published"] / (1 + versions_behind)


def structure(address: str) -> tuple[str, float]:
    """Section 4.4: the page's one department, with a value that is lower the deeper it lies."""
    folders = address.split("/")[:-1]
    return (folders[0] if folders else ""), 1 / (1 + len(folders))
