import json
import random
from pathlib import Path

import pytest
from support.sites import write_files

from linkcbr.errors import LinkcbrError
from linkcbr.generators.javascript.computed import Computed, is_literal
from linkcbr.generators.javascript.literals import Script


def exported(text):
    return Script(Path("config.ts"), lambda path: text).exported()


@pytest.mark.parametrize(
    "text",
    [
        "module.exports = {base: '/a/'}",
        'export default defineConfig<Theme>({"base": "\\u002fa/",});',
        "const base = `/${name}/`\nconst name = 'a'\nconst config: Config = {base} satisfies B\nexport default wrap(config)",
        "export default async function create() { const a = /[/'{]/; return {base: '/' + 'a/'}; }",
        "module.exports = (c) => {\n  c.add(() => { return 1 })\n  return {...{base: '/a/'}}\n}",
        "// export default {base: '/b/'}\n/* } */ export default {base: process.env.BASE || '/a/'}",
        "const {a: base} = {a: '/a/'}\nexport default {base}",
        "const shared = defineConfig({base: '/a/'})\nexport default {...shared}",
        "const all = {a: {b: '/a/'}}, key = 1;\nexport default {base: all.a.b as string}",
    ],
)
def test_a_literal_is_found_however_it_is_exported(text):
    assert exported(text) == {"base": "/a/"}


@pytest.mark.parametrize(
    "value",
    [
        "live ? '/a/' : '/b/'",
        "base()",
        "`/${name}/`",
        "['a'].map(f)",
        "[1, ...more]",
        "{...more}",
        "list",
        "loop",
        "later",
    ],
)
def test_what_only_running_would_tell_is_computed(value):
    text = f"const list = ['a']\nlist.push('b')\nlet later = '/'\nif (live) later = '/a/'\nconst loop = [loop]\nexport default {{base: {value}, title: 'A'}}"
    assert not is_literal(exported(text)["base"])
    assert exported(text)["title"] == "A"


def test_the_projects_own_modules_are_followed(tmp_path):
    files = {
        "config.ts": "import a, {b as c} from './parts.js'\nimport d from 'package'\n"
        "export default {a, c, d, e: require('./e.json'), f: path.join(__dirname, 'f')}",
        "parts.ts": "import again from './config'\nexport const b = [1, true]\nexport default 'a'",
        "e.json": '{"e": null}',
    }
    values = Script(write_files(tmp_path, files) / "config.ts", Path.read_text).exported()
    assert isinstance(values.pop("d"), Computed)
    assert values == {"a": "a", "c": [1, True], "e": {"e": None}, "f": "./f"}


def test_names_that_double_each_other_end_quickly():
    doubling = "".join(f"const a{n + 1} = [a{n}, a{n}]\n" for n in range(60))
    assert not is_literal(exported(f"const a0 = 1\n{doubling}export default {{base: a60}}"))


def test_json_reads_as_itself():
    chance = random.Random(1)

    def value(depth):
        text = "".join(chance.choices("a'\"`\\/{[(*\n$é😀 ", k=chance.randint(0, 6)))
        items = [value(depth - 1) for _ in range(chance.randint(0, 3) if depth else 0)]
        return chance.choice(
            [text, chance.randint(0, 99), True, None, items, {text + str(n): item for n, item in enumerate(items)}]
        )

    for _ in range(300):
        table = {"a": value(3)}
        assert exported(f"export default {json.dumps(table, indent=chance.choice([None, 2]))}") == table


def test_any_text_is_read_or_refused_with_its_line():
    parts = "const a = export default function return import from => ... , ; : ? . || + < > { } [ ] ( ) `${ ` / 'a' 1 async as require exports \n"
    chance = random.Random(1)
    for _ in range(3000):
        text = "export default {a: " + " ".join(chance.choices(parts.split(" "), k=chance.randint(1, 10))) + "}"
        try:
            assert isinstance(exported(text), dict)
        except LinkcbrError as error:
            assert "config.ts:" in str(error)
