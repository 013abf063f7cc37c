"""Where the blog plugin of Material for MkDocs publishes its posts."""

import posixpath
import re
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from linkcbr.formats.markdown import slugs
from linkcbr.generators.data import Table, text_of

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

_DATE_FIELDS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "dd": "%d"}


class Blog:
    def __init__(self, options: Table) -> None:
        self._options = options
        self.folder = _folder(text_of(options.get("blog_dir"), "blog"))
        self._posts = _folder(text_of(options.get("post_dir"), "{blog}/posts").replace("{blog}", self.folder or "."))

    def has_post(self, name: str) -> bool:
        return name.startswith(self._posts)

    def lists_posts_at(self, address: str) -> bool:
        return address.startswith(tuple(self.folder + view for view in ("archive/", "category/", "author/", "page/")))

    def name_of(self, post: "MarkdownPage", created: float) -> str:
        """The name that an ordinary page at the post's address would have."""
        date = datetime.fromtimestamp(created, UTC)
        slug = partial(slugs.pymdown, separator=self._option("post_slugify_separator", "-"))
        numbers = {"M": str(date.month), "d": str(date.day)}
        fields = {
            "date": re.sub(
                "y+|M+|d+",
                lambda field: numbers.get(field[0]) or date.strftime(_DATE_FIELDS.get(field[0], "%Y")),
                self._option("post_url_date_format", "yyyy/MM/dd"),
            ),
            "slug": post.front.text("slug") or slug(post.front.text("title") or post.heading or ""),
            "file": posixpath.splitext(posixpath.basename(post.name))[0],
            "categories": "/".join(map(slug, post.front.texts("categories")[:1])),
        }
        path = re.sub(
            r"\{(\w+)\}", lambda key: fields.get(key[1], ""), self._option("post_url_format", "{date}/{slug}")
        )
        return self.folder + re.sub("/+", "/", path).strip("/") + ".md"

    def _option(self, key: str, default: str) -> str:
        return text_of(self._options.get(key), default)


def _folder(path: str) -> str:
    return (posixpath.normpath(path) + "/").removeprefix("./")
