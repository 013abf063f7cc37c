"""The languages of mkdocs-static-i18n: `page.fr.md` or `fr/page.md`, linked to as if there were only one."""

import posixpath
from collections.abc import Container

from linkcbr import urls
from linkcbr.generators.data import Table, text_of


class Translations:
    def __init__(self, options: Table) -> None:
        written = options.get("languages")
        languages = [item for item in written if isinstance(item, dict)] if isinstance(written, list) else []
        self.locales = [text_of(language.get("locale")) for language in languages]
        self.default = next((text_of(item.get("locale")) for item in languages if item.get("default")), None)
        self._by_folder = options.get("docs_structure") == "folder"

    def split(self, name: str) -> tuple[str, str | None]:
        """The name without its locale, and the locale."""
        if self._by_folder:
            locale, _, plain = name.partition("/")
        else:
            stem, suffix = posixpath.splitext(name)
            stem, _, locale = stem.rpartition(".")
            plain = stem + suffix
        return (plain, locale) if plain and locale in self.locales else (name, self.default)

    def published_name(self, name: str) -> str:
        plain, locale = self.split(name)
        return plain if locale == self.default else f"{locale}/{plain}"

    def name_in_links(self, name: str) -> str:
        return name if self._by_folder else self.split(name)[0]

    def href_meant(self, name: str, href: str, names: Container[str]) -> str:
        """A link leads to the page's own language, or else to the default one."""
        path, sign, fragment = href.partition("#")
        folder = posixpath.dirname(name)
        written = posixpath.normpath(posixpath.join(folder, urls.unescape(path)))
        plain = self.split(written)[0]
        if not path or (written != plain and written in names):
            return href
        stem, suffix = posixpath.splitext(plain)
        for locale in (self.split(name)[1], self.default):
            if (meant := f"{locale}/{plain}" if self._by_folder else f"{stem}.{locale}{suffix}") in names:
                return urls.escape(posixpath.relpath(meant, folder or ".")) + sign + fragment
        return href
