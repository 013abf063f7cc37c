"""The hooks."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.plugins import BasePlugin, event_priority

from linkcbr.errors import LinkcbrError
from linkcbr.ui.formats import as_json
from linkcbr.ui.worker import Worker
from linkcbr.urls import escape
from mkdocs_linkcbr.log import Log
from mkdocs_linkcbr.messages import Analysis, Build, Prepare
from mkdocs_linkcbr.options import Options, overrides, report_path
from mkdocs_linkcbr.panel import PanelFiles, with_panel
from mkdocs_linkcbr.rendered import RenderedSite

if TYPE_CHECKING:
    from jinja2 import Environment
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.livereload import LiveReloadServer
    from mkdocs.structure.files import Files
    from mkdocs.structure.pages import Page

PATIENCE_SECONDS = 300


class LinkcbrPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._is_served = self._has_reported = False
        self._depth = 0  # static-i18n builds the other languages inside the first one's `on_post_build`
        self._log = Log()
        self._worker: Worker | None = None
        self._panel: PanelFiles | None = None
        self._site: RenderedSite | None = None  # None: switched off, or it has failed in this build
        self._analysis: Future[Analysis] | None = None
        self._inputs: list[str] = []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps the plugin, and so its child process, from one rebuild to the next."""
        self._is_served = command == "serve"

    def on_pre_build(self, *, config: "MkDocsConfig") -> None:
        self._depth += 1
        if self._depth > 1:
            return
        if self._panel:
            self._panel.retire()
        self._site = self._analysis = self._panel = None
        if self.config.enabled:
            report_path(self.config, config)  # a mistake in the options does stop the build
            with self._contained():
                if self._worker is None or not self._worker.is_alive:
                    self._worker = Worker("mkdocs_linkcbr.analyst")
                self._worker.ask(Prepare(config.docs_dir), type(None))
                self._site = RenderedSite()

    @event_priority(-100)  # every page is rendered, and autorefs has resolved its links
    def on_env(self, env: "Environment", /, *, config: "MkDocsConfig", files: "Files") -> None:
        if self._site:
            with self._contained():
                self._site.add(files, config, with_drafts=self._is_served)
                if self.config.related or "i18n" not in config.plugins:
                    self._analysis = self._analyse(config)

    def on_page_context(self, context: Any, /, *, page: "Page", **_: Any) -> None:
        if self.config.related:
            context["linkcbr_related"] = []
            if self._site and self._analysis:
                with self._contained():
                    context["linkcbr_related"] = _related(_result(self._analysis), page.file.src_uri)

    @event_priority(-100)  # after plugins that minify or rewrite pages
    def on_post_page(self, output: str, /, *, page: "Page", **_: Any) -> str:
        return with_panel(output, page) if self._site and self._has_panel else output

    @event_priority(-101)  # after static-i18n
    def on_post_build(self, *, config: "MkDocsConfig") -> None:
        self._depth -= 1
        if self._depth:
            return
        if self._site:
            with self._contained():
                self._panel = PanelFiles(config.site_dir) if self._has_panel else None
                analysis = self._analysis or self._analyse(config)
                if self._is_served and self._has_reported:  # the browser need not wait for it
                    analysis.add_done_callback(partial(self._report, self._panel, None))
                else:
                    self._report(self._panel, None if self._is_served else report_path(self.config, config), analysis)
        if not self._is_served:
            self.on_shutdown()

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        for path in self._inputs:
            server.watch(path)

    def on_build_error(self, *, error: Exception) -> None:
        self._depth = 0
        if not self._is_served:
            self.on_shutdown()

    def on_shutdown(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    @property
    def _has_panel(self) -> bool:
        return self._is_served and self.config.panel

    def _analyse(self, config: "MkDocsConfig") -> Future[Analysis]:
        assert self._worker and self._site
        build = Build(
            config.docs_dir,
            config.config_file_path or None,
            config.site_url,
            self._is_served,
            list(self._site.pages.values()),
            sorted(self._site.files),
            dict(self._site.redirects),
            overrides(self.config),
            self.config.related,
        )
        return self._worker.ask(build, Analysis)

    def _report(self, panel: PanelFiles | None, path: Path | None, coming: Future[Analysis]) -> None:
        try:
            analysis = _result(coming)
        except Exception as error:
            if self._worker:  # or else the server is shutting down
                self._log.failure(error)
            if panel:
                panel.show_failure(error)
            return
        if panel:
            panel.show(analysis)
        (self._log.news if self._has_reported else self._log.totals)(analysis, self.config.show)
        self._has_reported, self._inputs = self._is_served, analysis.inputs
        if path:
            _write_if_different(path, as_json({"proposals": analysis.proposals}).encode() + b"\n")

    @contextmanager
    def _contained(self) -> Iterator[None]:
        """Any exception would end the user's build."""
        try:
            yield
        except Exception as error:
            self._site = None
            self._log.failure(error)


def _result(coming: Future[Analysis]) -> Analysis:
    try:
        return coming.result(PATIENCE_SECONDS)
    except TimeoutError:
        raise LinkcbrError(f"it took over {PATIENCE_SECONDS} seconds; leave some pages out with `exclude`.") from None


def _related(analysis: Analysis, name: str) -> list[dict[str, object]]:
    found = ((analysis.pages.get(p.target), p.probability) for p in analysis.related.get(name, ()))
    return [
        {"title": page.title, "url": escape(page.address) or ".", "probability": probability}
        for page, probability in found
        if page
    ]


def _write_if_different(path: Path, data: bytes) -> None:
    """`serve --clean` passes for a build, and may be watching the report's folder."""
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
