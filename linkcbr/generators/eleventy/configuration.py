"""What the configuration, package.json and the files of ignores say."""

import re
from collections.abc import Iterator
from typing import Any

from linkcbr.generators.data import glob_matcher, table_of, text_of, texts_of
from linkcbr.generators.javascript.computed import Computed
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.values import as_folder, expanded, manifest_in, packages_of
from linkcbr.sources import beside

TEMPLATES = (
    ".md",
    ".mdx",
    ".html",
    ".njk",
    ".liquid",
    ".webc",
    ".hbs",
    ".ejs",
    ".pug",
    ".vto",
    ".11ty.js",
    ".11ty.cjs",
)

_SETTERS = {"input": "setInputDirectory", "output": "setOutputDirectory", "includes": "setIncludesDirectory",
            "layouts": "setLayoutsDirectory", "data": "setDataDirectory"}  # fmt: skip


class Configuration:
    def __init__(self, project: NodeGenerator) -> None:
        folder = project.folder
        project.read_text(folder / "package.json")
        manifest = manifest_in(folder)
        commands = [each for each in texts_of(list(table_of(manifest.get("scripts")).values())) if "eleventy" in each]
        options = dict(re.findall(r"""--(config|input|output|pathprefix)[= ]["']?([^\s"']+)""", " ".join(commands)))
        path = project.configuration_in(folder) or folder / "package.json"
        if path.name == "package.json":
            path = project.path_to(options.get("config"), project.configurations[0])
        self.script = script = project.read_script(path)
        self.values = script.exported() | table_of(script.named("config"))
        self._words = " ".join([script.words(), *packages_of(manifest)])
        self.prefix: Any = options.get("pathprefix", self.values.get("pathPrefix", "/"))

        set_by_calls = {key: call[0] for key, setter in _SETTERS.items() for call in script.calls(setter) if call}
        folders = table_of(self.values.get("dir")) | set_by_calls
        self.input = project.path_to(options.get("input", folders.get("input")), ".")
        self.output = project.path_to(options.get("output", folders.get("output")), "_site")
        self.data = beside(self.input / "_", text_of(folders.get("data"), "_data"))
        includes = beside(self.input / "_", text_of(folders.get("includes"), "_includes"))
        self.layouts = beside(self.input / "_", text_of(folders.get("layouts"), str(includes)))
        self._not_input = {self.output, self.data, includes, self.layouts} - {self.input}
        is_set_in_code = self.has(" input : ", _SETTERS["input"]) or isinstance(self.values.get("dir"), Computed)
        self.is_input_known = isinstance(options.get("input", folders.get("input")), str) or not is_set_in_code

        ignores = [line.strip() for line in project.read_text(folder / ".eleventyignore").splitlines()]
        ignores += texts_of([argument for call in script.calls("ignores.add") for argument in call])
        self.start = as_folder(self.input.relative_to(folder).as_posix()) if self.input.is_relative_to(folder) else ""
        ignores += [
            self.start + line for line in project.read_text(self.input / ".eleventyignore").splitlines() if line
        ]
        of_git = (
            [] if [False] in script.calls("setUseGitIgnore") else project.read_text(folder / ".gitignore").splitlines()
        )
        self._is_ignored = glob_matcher(
            [*of_git, *expanded(line for line in ignores if line[:1] not in "#")], "ignores", path
        )

    def has(self, *words: str) -> bool:
        """Whether the configuration, what it imports or the list of packages has any of these words."""
        return any(word in self._words for word in words)

    def takes(self, name: str) -> bool:
        """Whether Eleventy looks at this file or folder of its input."""
        return self.input / name not in self._not_input and not self._is_ignored(self.start + name)

    @property
    def has_standard_ids(self) -> bool:
        """Whether headings get their ids from Eleventy's own plugin, with its own rule."""
        uses = [call for call in self.script.calls("addPlugin") if call and isinstance(call[0], Computed)]
        options = [call[1:] for call in uses if call[0].name.endswith("IdAttributePlugin")]
        return options == [[]] and not self.has("markdown-it-anchor")

    @property
    def has_indented_code(self) -> bool:
        return any("code" in texts_of(argument) for call in self.script.calls("enable") for argument in call)

    def copied(self) -> Iterator[tuple[str, str]]:
        """What is published as it is: each path from the project's folder, with its path in the site."""
        for first, *_ in filter(None, self.script.calls("addPassthroughCopy")):
            pairs = first if isinstance(first, dict) else dict.fromkeys(texts_of(first), True)
            for source, target in pairs.items():
                yield (
                    source,
                    as_folder(target) if isinstance(target, str) else as_folder(source).removeprefix(self.start),
                )
