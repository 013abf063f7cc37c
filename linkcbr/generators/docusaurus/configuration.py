"""What the presets and plugins of a configuration publish, and where."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from linkcbr.errors import LinkcbrError
from linkcbr.generators.data import Table, parse_data, table_of, text_of, texts_of
from linkcbr.generators.docusaurus.sections import Section
from linkcbr.generators.javascript.computed import Computed
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.values import as_folder, list_of, values_at

_DEFAULTS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "")}  # folder and route
_LISTINGS = ("", "archive", "authors*", "page/*", "tags*", "rss.xml", "atom.xml", "feed.json")  # of a blog
_ADDS_NO_PAGES = re.compile(
    "redirects|sass|less|gtag|analytics|tag-manager|pwa|ideal-image|sitemap|svgr|search|zoom|mermaid|codeblock|tailwind"
)


class Configuration:
    def __init__(self, project: NodeGenerator) -> None:
        self._project = project
        self.values = project.read_script().exported()
        self.plugins = list(self._plugins())
        self.sections: list[Section] = []  # the docs first
        self.released: list[Section] = []  # the last frozen version of each set of docs
        self.routes: list[str] = ["search", "sitemap.xml", "opensearch.xml", "llms*.txt"]  # see `computed_routes`
        self.has_other_plugins = False
        for name, options in self.plugins:
            if kind := re.search(r"content-(docs|blog|pages)\b", name):
                self._add(kind[1], options)
            elif not _ADDS_NO_PAGES.search(name):
                self.has_other_plugins = True
                routes = texts_of(list(values_at(options, "route", "routeBasePath")))
                self.routes += [as_folder(route) + "*" for route in routes if as_folder(route)]
        self.sections.sort(
            key=lambda each: (list(_DEFAULTS).index(each.kind), each.folder.name != "docs", "id" in each.options)
        )

        i18n = table_of(self.values.get("i18n"))
        self.language, self._translations = (
            text_of(i18n.get("defaultLocale")),
            project.path_to(i18n.get("path"), "i18n"),
        )
        locales = i18n.get("locales", [])
        if not isinstance(locales, list) or len(texts_of(locales)) < len(locales):
            locales = [each.name for each in sorted(self._translations.glob("*/"))]
        self.locales = tuple(locale for locale in locales if locale != (self.language or "en"))
        translated = [self._translated(each, locale) for each in self.sections for locale in self.locales]
        self.sections += [each for each in translated if project.exists(each.folder)]

    def moved(self) -> Iterator[tuple[str, str]]:
        """The redirects of the plugin for them."""
        for options in (options for name, options in self.plugins if "client-redirects" in name):
            for redirect in map(table_of, list_of(options.get("redirects"))):
                yield from ((old, text_of(redirect.get("to"))) for old in texts_of(redirect.get("from")))
            yield from ((f"*.{suffix}", "") for suffix in texts_of(options.get("fromExtensions")))
            self.has_other_plugins |= "createRedirects" in options

    def _plugins(self) -> Iterator[tuple[str, Table]]:
        """Each with its options. A preset that has docs stands for the three plugins of the classic one."""
        presets = self.values.get("presets", None if "plugins" in self.values else Computed())
        if isinstance(presets, Computed):
            presets = [["classic", presets]]
        for name, options in map(_with_options, list_of(presets)):
            if "classic" in name or "docs" in options or "..." in options:
                for kind in (kind for kind in _DEFAULTS if options.get(kind) is not False):
                    yield f"content-{kind}", _as_options(options.get(kind, options if "..." in options else None))
            else:
                yield name, options
        plugins = (*list_of(self.values.get("plugins")), *list_of(self.values.get("themes")))
        yield from map(_with_options, filter(None, plugins))

    def _add(self, kind: str, options: Table) -> None:
        folder, route = _DEFAULTS[kind]
        written = options.get("routeBasePath", route)
        section = Section(
            kind, self._project.path_to(options.get("path"), folder), as_folder(text_of(written)), options
        )
        if not isinstance(written, str) or ("..." in options and "routeBasePath" not in options):
            section = replace(section, route=as_folder(route), is_published=False)
        if kind == "docs":
            self._add_versions(section)
        elif self._project.exists(section.folder):
            self.sections.append(section)
            self.routes += [section.route + listing for listing in _LISTINGS if kind == "blog"]

    def _add_versions(self, living: Section) -> None:
        """Of the frozen ones only the last is read, as links without a version lead there."""
        options, project = living.options, self._project
        prefix = f"{name}_" if (name := text_of(options.get("id"), "default")) != "default" else ""
        path = project.folder / f"{prefix}versions.json"
        try:
            frozen = (
                []
                if options.get("disableVersioning") is True
                else texts_of(parse_data(project.read_text(path), ".json"))
            )
        except ValueError:
            raise LinkcbrError("not a valid list of versions; correct it.", path) from None
        last = text_of(options.get("lastVersion"), next(iter(frozen), "current"))

        def route_of(version: str) -> str:
            default = "" if version == last else "next" if version == "current" else version
            own = table_of(table_of(options.get("versions")).get(version)).get("path")
            return as_folder(living.route, own if isinstance(own, str) else default)

        self.routes += [route_of(each) + rest for each in ("current", last) for rest in ("category/*", "tags*")]
        self.routes += [route_of(each) + "*" for each in frozen if each != last and route_of(each) != living.route]
        current = replace(living, route=route_of("current"))
        if last != "current":
            released = project.folder / f"{prefix}versioned_docs/version-{last}"
            is_released_only = options.get("includeCurrentVersion") is False
            if not project.exists(living.folder):
                current = replace(living, folder=released, route=route_of(last))
            elif project.exists(released):
                self.released.append(replace(living, folder=released, route=route_of(last)))
                current = replace(current, is_published=living.is_published and not is_released_only)
            elif is_released_only:  # a script copies the docs there before each build
                current = replace(living, route=route_of(last))
            else:
                self.routes.append(route_of(last) + "*")
        if project.exists(current.folder):
            self.sections.append(current)

    def _translated(self, section: Section, locale: str) -> Section:
        name = text_of(section.options.get("id"), "default")
        plugin = f"docusaurus-plugin-content-{section.kind}" + f"-{name}" * (name != "default")
        folder = self._translations / locale / plugin / ("current" if section.kind == "docs" else "")
        return replace(section, folder=folder, route=as_folder(locale, section.route), locale=locale)


def _with_options(entry: Any) -> tuple[str, Table]:
    name, options, *_ = [*list_of(entry), None, None]
    return text_of(name, name.name if isinstance(name, Computed) else ""), _as_options(options)


def _as_options(written: Any) -> Table:
    return {"...": written} if isinstance(written, Computed) else dict(table_of(written))
