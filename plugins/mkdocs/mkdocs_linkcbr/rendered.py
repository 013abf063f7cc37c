"""From MkDocs' files to the build that linkcbr analyses."""

import json
import re
from datetime import date
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from linkcbr.plugin_api import Build, RenderedPage
from mkdocs_linkcbr.options import Options, overrides

_USUAL_CONFIGURATIONS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")  # as the command knows


class RenderedSite:
    """One build. With static-i18n that is one nested build for each language, which all add to it."""

    def __init__(self, is_served: bool) -> None:
        self._is_served = is_served
        self.pages: dict[str, RenderedPage] = {}
        self.files: set[str] = set()
        self.redirects: dict[str, str] = {}

    def add(self, files: Files, config: MkDocsConfig) -> None:
        language = getattr(config.plugins.get("i18n"), "current_language", None)
        for file in files:
            if file.inclusion is InclusionLevel.EXCLUDED or (
                file.inclusion is InclusionLevel.DRAFT and not self._is_served
            ):
                continue
            if file.page is None or not file.is_documentation_page() or _is_listing(file):
                self.files.add(file.dest_uri)
            elif language and getattr(file, "locale", language) != language:  # it stands in for a translation
                self.redirects[file.dest_uri] = quote(file.src_uri)
            else:
                self.pages[file.src_uri] = _rendered(file.page, config, language)
        if moved := config.plugins.get("redirects"):
            for old, new in moved.config.get("redirect_maps", {}).items():
                self.redirects[File(str(old), "", "", config.use_directory_urls).dest_uri] = str(new)

    def build(self, config: MkDocsConfig, options: Options) -> Build:
        configuration = Path(config.config_file_path or "").absolute()
        return Build(
            config.docs_dir,
            str(configuration.parent) if configuration.name in _USUAL_CONFIGURATIONS else config.docs_dir,
            list(self.pages.values()),
            sorted(self.files),
            dict(self.redirects),
            site_url=_configured_url(config) if self._is_served else config.site_url,
            preview_url=config.site_url if self._is_served else None,
            overrides=overrides(options),
            related=options.related,
            panel_port=config.dev_addr.port if self._is_served and options.panel else None,
        )


def _configured_url(config: MkDocsConfig) -> str | None:
    """`serve` puts its own address in place of `site_url` before any plugin sees it."""
    if not (path := Path(config.config_file_path or "")).is_file():
        return None
    with path.open("rb") as file:
        return yaml_load(file, get_yaml_loader(config=config)).get("site_url")


def _is_listing(file: File) -> bool:
    """An archive, a category or a further page of Material's blog."""
    return file.generated_by is not None and hasattr(file.page, "posts")


def _rendered(page: Page, config: MkDocsConfig, language: str | None) -> RenderedPage:
    file, theme = page.file, config.theme
    # A generated page may have a real file too, in a temporary folder.
    is_own = file.generated_by is None and Path(file.abs_src_path or "").is_relative_to(config.docs_dir)
    # Material prefers the page's own title to its label in the navigation.
    title = (page.meta.get("title") if theme.name == "material" else None) or page.title or ""
    languages = (language, page.meta.get("lang"), page.meta.get("language"), theme.get("language"), theme.locale)
    return RenderedPage(
        file.src_uri,
        unquote(page.url),
        file.abs_src_path if is_own else None,
        page.content,
        " ".join(unescape(re.sub("<[^<>]*>", "", str(title))).split()),
        _as_json(page.meta),
        next((str(each) for each in languages if each), None),
        file.inclusion is InclusionLevel.DRAFT,
    )


def _as_json(front_matter: Any) -> str:
    try:
        return json.dumps(dict(front_matter), default=_plain, skipkeys=True)
    except ValueError:  # YAML's aliases can make a list that holds itself
        return json.dumps({str(key): value for key, value in front_matter.items() if isinstance(value, str | bool)})


def _plain(value: object) -> str | None:
    """Dates as text. Plugins put objects of their own here too, whose text would differ from build to build."""
    return str(value) if isinstance(value, date) else None
