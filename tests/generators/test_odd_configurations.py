"""Whatever a configuration or front matter holds, reading ends in a result or in one sentence."""

import json
import random
from contextlib import suppress

import pytest
from support.studio import listing, opened

from linkcbr import LinkcbrError

TEXTS = [
    "",
    "/",
    "..",
    "a/b",
    "en",
    "fr",
    "content",
    "/:year/:sections[9:x]/:nope",
    "(",
    "[",
    "2020-13-45",
    "0001-01-01",
]
TEXTS += ["9999-12-31 23:59:59 -1200", "https://", "http://[", "日本", "*", "%", "date", "pretty"]
SETTINGS = {
    "hugo.json": "baseURL contentDir languages defaultContentLanguage permalinks taxonomies uglyURLs module mounts "
    "target source theme cascade frontmatter date ignoreFiles markup goldmark parser en fr posts staticDir pattern",
    "_config.yml": "url baseurl permalink collections defaults scope values path include exclude timezone plugins "
    "kramdown collections_dir posts output relative_links theme",
    "zola.toml": "base_url default_language languages taxonomies slugify paths theme ignored_content fr name",
    "book.toml": "book build output html redirect site-url preprocessor language build-dir",
}
FRONT = "url slug date aliases cascade build draft permalink categories redirect_from path taxonomies tags redirect_to"
LINKS = [
    "a.md",
    "/",
    "../..",
    '{{< ref "" >}}',
    "{% link %}",
    "{{ '' | append }}",
    "@/",
    "%00/x/",
    "{{ site.url }}",
    "#",
]
PAGES = ["content/_index.md", "content/posts/a/index.md", "content/posts/b.fr.md", "_posts/2020-01-02-a.md", "src/a.md"]


def odd(rng, keys, depth=3):
    kind = rng.randrange(5 if depth else 3)
    if kind < 3:
        return rng.choice([True, False, 3] if kind == 0 else TEXTS)
    return [odd(rng, keys, depth - 1)] if kind == 3 else table(rng, keys, depth - 1)


def table(rng, keys, depth=3):
    return {key: odd(rng, keys, depth) for key in rng.sample(keys.split(), 5)}


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(item)}' for key, item in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


@pytest.mark.parametrize("name", SETTINGS)
def test_no_value_of_the_wrong_kind_ends_in_a_traceback(tmp_path, name):
    read = 0
    for seed in range(25):
        rng = random.Random(seed)
        values = table(rng, SETTINGS[name])
        lines = (f"{key} = {as_toml(value)}\n" for key, value in values.items())
        files = {page: f"---\n{json.dumps(table(rng, FRONT))}\n---\n\n{listing(*LINKS)}" for page in PAGES}
        files |= {name: "".join(lines) if name.endswith(".toml") else json.dumps(values), "src/SUMMARY.md": "[A](a.md)"}
        with suppress(LinkcbrError):
            read += bool(opened(tmp_path / str(seed) / "site", files).check().pages)
    assert read > 12
