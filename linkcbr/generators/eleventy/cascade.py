"""Eleventy's data cascade, as far as it bears on addresses and drafts."""

import posixpath
import re
from contextlib import suppress
from pathlib import Path

from linkcbr.errors import LinkcbrError
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.generators.data import Table, merged, text_of
from linkcbr.generators.eleventy.configuration import TEMPLATES, Configuration
from linkcbr.generators.javascript.computed import Computed
from linkcbr.generators.javascript.literals import SUFFIXES
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.values import values_at
from linkcbr.names import folder_of
from linkcbr.sources import walk

_DATA_FILE = re.compile(r"(.*?)(?:\.11tydata\.(?:json|[cm]?js|ya?ml)|\.json|\.ya?ml)")


class Cascade:
    """Keys are in lower case, as in front matter."""

    def __init__(self, project: NodeGenerator, configuration: Configuration) -> None:
        self._project, self._configuration = project, configuration
        self._global, self._files = self._read_global(), self._read_files()
        self._layouts = {
            _stem(name): project.front_matter_of(configuration.layouts / name).values
            for name in project.files_in(configuration.layouts)
            if name.endswith(TEMPLATES) and configuration.layouts != configuration.input
        }

    def data_of(self, name: str, front: FrontMatter) -> Table:
        """From the weakest: the global data, the layout's, each folder's, the template's file, and its front matter."""
        parts = posixpath.splitext(name)[0].split("/")
        of_folders = ("/".join([*parts[: depth + 1], parts[depth]]) for depth in range(len(parts) - 1))
        own: Table = {}
        for key in (self._project.root.name, *of_folders, "/".join(parts)):
            own = merged(own, self._files.get(key, {}))
        own = merged(own, front.values)
        return merged(merged(self._global, self._layouts.get(_stem(text_of(own.get("layout"))), {})), own)

    def _read_global(self) -> Table:
        found: Table = {}
        for key in ("permalink", "eleventyComputed"):
            for path in (self._configuration.data / (key + suffix) for suffix in (*SUFFIXES, ".json")):
                if self._project.exists(path):
                    script = self._project.read_script(path)
                    found[key.lower()] = script.named("default") if key == "permalink" else script.exported()
        for key, *value in filter(None, self._configuration.script.calls("addGlobalData")):
            if key == "eleventyComputed.permalink":
                found["eleventycomputed"] = {"permalink": Computed()}
            elif key in ("permalink", "eleventyComputed") and value:
                found[key.lower()] = value[0]
        return found

    def _read_files(self) -> dict[str, Table]:
        """Those of folders and of single templates, by their names without suffixes."""
        project, found = self._project, dict[str, Table]()
        names = [name for name, _ in walk(project.root, [], project.skips)] if project.exists(project.root) else []
        stems = {posixpath.splitext(name)[0] for name in names if name.endswith(TEMPLATES)}
        for folder in {folder_of(name) for name in stems}:
            project.exists(project.root / folder)  # so that a new data file is noticed
        for data in filter(None, map(_DATA_FILE.fullmatch, names)):
            *folders, stem = f"{project.root.name}/{data[1]}".split("/")
            if data[1] in stems or [stem] == folders[-1:]:
                found[data[1]] = merged(found.get(data[1], {}), self._read_file(project.root / data[0]))
        return found

    def _read_file(self, path: Path) -> Table:
        with suppress(LinkcbrError):
            if path.suffix not in SUFFIXES:
                values = self._project.read_table(path)
            else:
                script = self._project.read_script(path)
                values = script.exported()
                if "permalink" in script.words() and not any(True for _ in values_at(values, "permalink")):
                    values["permalink"] = Computed()
            return {str(key).lower(): value for key, value in values.items()}
        return {"permalink": Computed()}


def _stem(layout: str) -> str:
    """Without its folder, since an alias usually drops that."""
    return posixpath.splitext(posixpath.basename(layout))[0]
