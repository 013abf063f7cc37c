"""The hooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.utils import get_relative_url

from linkcbr.plugin_api import BuildAssistant, PanelFiles
from mkdocs_linkcbr.options import Options, report_path
from mkdocs_linkcbr.rendered import RenderedSite

if TYPE_CHECKING:
    from jinja2 import Environment
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.files import Files
    from mkdocs.structure.pages import Page

PANEL_FOLDER = "_linkcbr"

_ASSETS = [Path(__file__).with_name("static") / name for name in ("phrases.js", "entries.js", "panel.js", "panel.css")]
_log = get_plugin_logger("linkcbr").info  # a warning would fail `--strict`


class LinkcbrPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._is_served = False
        self._depth = 0  # static-i18n builds the other languages inside the first one's `on_post_build`
        self._assistant = BuildAssistant(_log)
        self._site: RenderedSite | None = None  # None: switched off, or it has failed in this build

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps the plugin, and so its child process, from one rebuild to the next."""
        self._is_served = command == "serve"
        self._assistant = BuildAssistant(_log, self._is_served)

    def on_pre_build(self, *, config: "MkDocsConfig") -> None:
        self._depth += 1
        if self._depth > 1:
            return
        self._site = None
        if not self.config.enabled:
            self._assistant.close()
            return
        report_path(self.config, config)  # a mistake in the options does stop the build
        with self._contained():
            self._assistant.prepare(config.docs_dir)
            self._site = RenderedSite(self._is_served)

    @event_priority(-100)  # every page is rendered, and autorefs has resolved its links
    def on_env(self, env: "Environment", /, *, config: "MkDocsConfig", files: "Files") -> None:
        if self._site:
            with self._contained():
                self._site.add(files, config)
                if self.config.related or "i18n" not in config.plugins:
                    self._assistant.analyse(self._site.build(config, self.config))

    def on_page_context(self, context: Any, /, *, page: "Page", **_: Any) -> None:
        if self.config.related:
            context["linkcbr_related"] = []
            if self._site:
                with self._contained():
                    context["linkcbr_related"] = self._assistant.related(page.file.src_uri)

    @event_priority(-100)  # after plugins that minify or rewrite pages
    def on_post_page(self, output: str, /, *, page: "Page", **_: Any) -> str:
        if not (self._site and self._has_panel):
            return output
        before, end, after = output.rpartition("</body>")
        script = get_relative_url(f"{PANEL_FOLDER}/panel.js", page.url)
        return f'{before}<script src="{script}" defer></script>{end}{after}' if end else output

    @event_priority(-101)  # after static-i18n
    def on_post_build(self, *, config: "MkDocsConfig") -> None:
        self._depth -= 1
        if self._depth:
            return
        if self._site:
            with self._contained():
                if not self._assistant.has_build:
                    self._assistant.analyse(self._site.build(config, self.config))
                panel = PanelFiles(Path(config.site_dir, PANEL_FOLDER), _ASSETS) if self._has_panel else None
                report = None if self._is_served else report_path(self.config, config)
                self._assistant.finish(self.config.show, report, panel)
        if not self._is_served:
            self.on_shutdown()

    def on_build_error(self, *, error: Exception) -> None:
        self._depth = 0
        if not self._is_served:
            self.on_shutdown()

    def on_shutdown(self) -> None:
        self._assistant.close()

    @property
    def _has_panel(self) -> bool:
        return self._is_served and self.config.panel

    @contextmanager
    def _contained(self) -> Iterator[None]:
        """Any exception would end the user's build."""
        try:
            yield
        except Exception as error:
            self._site = None
            self._assistant.log_failure(error)
