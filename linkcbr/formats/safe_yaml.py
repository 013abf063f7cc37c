"""YAML as generators write it, with tags read as data and never run."""

from typing import Any

import yaml

MAX_NESTING = 200  # libyaml's reader recurses, and would crash the process far beyond it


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
        depth = 0
        for event in yaml.parse(text, _Loader) if len(text) > 10 * MAX_NESTING else ():
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise ValueError(f"it nests more than {MAX_NESTING} deep")
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise ValueError(
            f"{error.problem} in line {error.problem_mark.line + 1 if error.problem_mark else 1}"
        ) from None
    except (yaml.YAMLError, RecursionError, KeyError) as error:
        raise ValueError(str(error).partition("\n")[0]) from None
