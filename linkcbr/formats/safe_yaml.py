"""YAML as generators write it, with tags read as data and never run."""

from typing import Any

import yaml

MAX_NESTING = 200  # libyaml's reader recurses, and would crash the process far beyond it
MAX_REPEATED = 100_000  # values that aliases stand for; each line of them can double the count


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    pass


def _tagged(loader: Any, tag: str, node: yaml.Node) -> Any:
    if tag == "!ENV":  # its default, so that results do not depend on the shell
        values = loader.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else []
        return values[-1] if len(values) > 1 else None
    if tag == "!relative":
        return node.value or "$docs_dir"
    if isinstance(node, yaml.MappingNode):
        return {"tag": tag, **loader.construct_mapping(node, deep=True)}
    return {"tag": tag}


_Loader.add_multi_constructor("", _tagged)
# Dates and numbers stay as written: 2024-02-30 is no error, and version 1.10 is not 1.1.
for _kind in ("timestamp", "float", "int", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _Loader.construct_yaml_str)


def load_yaml(text: str) -> Any:
    """Raises `ValueError` for text that is not YAML."""
    try:
        if len(text) > 10 * MAX_NESTING or ("*" in text and "&" in text):
            _check_size(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise ValueError(
            f"{error.problem} in line {error.problem_mark.line + 1 if error.problem_mark else 1}"
        ) from None
    except (yaml.YAMLError, RecursionError, KeyError) as error:
        raise ValueError(str(error).partition("\n")[0]) from None


def _check_size(text: str) -> None:
    sizes: dict[str | None, int] = {}  # how many values each anchor stands for
    opened: list[tuple[str | None, int]] = []
    repeated = 0
    for written, event in enumerate(yaml.parse(text, _Loader)):
        if isinstance(event, yaml.AliasEvent):
            is_own = any(anchor == event.anchor for anchor, _ in opened)
            if is_own or (repeated := repeated + sizes.get(event.anchor, 1)) > MAX_REPEATED:
                raise ValueError(f"its aliases stand for more than {MAX_REPEATED:,} values")
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, written + repeated))
            if len(opened) > MAX_NESTING:
                raise ValueError(f"it nests more than {MAX_NESTING} deep")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = written + repeated - before
