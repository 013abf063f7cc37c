"""What the configuration, package.json and the files of ignores say."""

import re
from typing import Any

from linkcbr.generators.data import Table, glob_matcher, table_of, text_of, texts_of
from linkcbr.generators.javascript.literals import SUFFIXES, Computed
from linkcbr.generators.node import NodeGenerator, as_folder, expanded, manifest_in, packages_of
from linkcbr.sources import beside

_SETTERS = {"input": "setInputDirectory", "output": "setOutputDirectory", "includes": "setIncludesDirectory",
            "layouts": "setLayoutsDirectory", "data": "setDataDirectory"}  # fmt: skip


class Configuration:
    def __init__(self, project: NodeGenerator) -> None:
        self._project, folder = project, project.folder
        project.read_text(folder / "package.json")
        manifest = manifest_in(folder)
        commands = [each for each in texts_of(list(table_of(manifest.get("scripts")).values())) if "eleventy" in each]
        options = dict(re.findall(r"""--(config|input|output|pathprefix)[= ]["']?([^\s"']+)""", " ".join(commands)))
        path = project.configuration_in(folder) or folder / "package.json"
        if path.name == "package.json":
            path = project.path_to(options.get("config"), project.configurations[0])
        self._script = script = project.read_script(path)
        self.values = script.exported() | table_of(script.named("config"))
        self._words = " ".join([script.words(), *packages_of(manifest)])
        self.prefix: Any = options.get("pathprefix", self.values.get("pathPrefix", "/"))

        set_by_calls = {key: call[0] for key, setter in _SETTERS.items() for call in script.calls(setter) if call}
        folders = table_of(self.values.get("dir")) | set_by_calls
        self.input = project.path_to(options.get("input", folders.get("input")), ".")
        self.output = project.path_to(options.get("output", folders.get("output")), "_site")
        self._data = beside(self.input / "_", text_of(folders.get("data"), "_data"))
        own = (text_of(folders.get("includes"), "_includes"), text_of(folders.get("layouts"), "_includes"))
        self._not_input = {self.output, self._data, *(beside(self.input / "_", each) for each in own)} - {self.input}

        ignores = [line.strip() for line in project.read_text(folder / ".eleventyignore").splitlines()]
        ignores += texts_of([argument for call in script.calls("ignores.add") for argument in call])
        self.start = as_folder(self.input.relative_to(folder).as_posix()) if self.input.is_relative_to(folder) else ""
        ignores += [
            self.start + line for line in project.read_text(self.input / ".eleventyignore").splitlines() if line
        ]
        self._is_ignored = glob_matcher(expanded(line for line in ignores if line[:1] not in "#"), "ignores", path)

    def has(self, *words: str) -> bool:
        """Whether the configuration, what it imports or the list of packages has any of these words."""
        return any(word in self._words for word in words)

    def takes(self, name: str) -> bool:
        """Whether Eleventy looks at this file or folder of its input."""
        return self.input / name not in self._not_input and not self._is_ignored(self.start + name)

    @property
    def has_standard_ids(self) -> bool:
        """Whether headings get their ids from Eleventy's own plugin, with its own rule."""
        uses = [call for call in self._script.calls("addPlugin") if call and isinstance(call[0], Computed)]
        options = [call[1:] for call in uses if call[0].name.endswith("IdAttributePlugin")]
        return options == [[]] and not self.has("markdown-it-anchor")

    @property
    def has_indented_code(self) -> bool:
        return any("code" in texts_of(argument) for call in self._script.calls("enable") for argument in call)

    def global_data(self) -> Table:
        """As far as it bears on addresses."""
        found: Table = {}
        for key in ("permalink", "eleventyComputed"):
            for path in (self._data / (key + suffix) for suffix in (*SUFFIXES, ".json")):
                if self._project.exists(path):
                    script = self._project.read_script(path)
                    found[key.lower()] = script.named("default") if key == "permalink" else script.exported()
        for key, *value in filter(None, self._script.calls("addGlobalData")):
            if key == "eleventyComputed.permalink":
                found["eleventycomputed"] = {"permalink": Computed()}
            elif key in ("permalink", "eleventyComputed") and value:
                found[key.lower()] = value[0]
        return found
