"""The plugin's options in mkdocs.yml."""

from pathlib import Path
from typing import Any

from mkdocs.config import config_options as option
from mkdocs.config.base import Config, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError


class _Count(option.OptionallyRequired[int]):
    def __init__(self, least: int, default: int | None = None) -> None:
        super().__init__(default)
        self._least = least

    def run_validation(self, value: object) -> int:
        if isinstance(value, bool) or not isinstance(value, int) or value < self._least:
            raise ValidationError(f"Expected a whole number of at least {self._least} but received: {value!r}")
        return value


class _Probability(option.OptionallyRequired[float]):
    def run_validation(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
            raise ValidationError(f"Expected a number from 0 to 1 but received: {value!r}")
        return float(value)


class Options(Config):  # type: ignore[no-untyped-call]
    """Those without a default leave the matter to linkcbr's own settings."""

    enabled = option.Type(bool, default=True)
    min_probability = option.Optional(_Probability())
    top = option.Optional(_Count(1))
    exclude = option.ListOfItems(option.Type(str), default=[])
    show = _Count(0, default=5)
    panel = option.Type(bool, default=True)
    report = option.Optional(option.Type(str))
    related = _Count(0, default=0)


def overrides(options: Options) -> dict[str, Any]:
    given = {"min_probability": options.min_probability, "top": options.top, "exclude": options.exclude}
    return {name: value for name, value in given.items() if value is not None}


def report_path(options: Options, config: MkDocsConfig) -> Path | None:
    if not options.report:
        return None
    path = (Path(config.config_file_path or "").parent / options.report).resolve()
    for folder in (config.site_dir, config.docs_dir, *config.theme.dirs):
        if path.is_relative_to(Path(folder).resolve()):
            raise PluginError(f"linkcbr: a report in {folder} would be published; set `report` to a path outside it.")
    return path
