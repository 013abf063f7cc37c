import random
from pathlib import Path

import pytest
from support.pottery import FIRING, MENTION, broken, links, page, studio, written

from linkcbr.formats.markdown import Markdown
from linkcbr.formats.markdown.rules.mdx import MDX
from linkcbr.hrefs import as_written
from linkcbr.model import Kind

LINKED = MENTION.replace(FIRING, f"[{FIRING}](firing.md)")


def read(text):
    return Markdown(MDX).read("a.mdx", text.encode(), Path("a.mdx"))


def blocks(text):
    found = read(f"# Title\n\n{text}\n")
    return [("code: " * (block.kind is Kind.CODE)) + found.words(block) for block in found.blocks[1:]]


def applied(folder, place):
    files = studio(new="Nothing new.") | {"notes.mdx": page("Notes", place % MENTION)}
    return written(folder, files, "notes.mdx")


@pytest.mark.parametrize(
    "place",
    [
        "import A from './a.js';\n\n%s",
        "<Tabs>\n  <TabItem value='a' label={<b>A</b>}>\n      %s\n  </TabItem>\n</Tabs>",
        "<Aside\n  type='tip'\n  icon={{size: 1 > 0}}\n>\n\t%s\n</Aside>",
        "<div style={{color: 'red'}}>\n%s\n</div>",
        "1. Load.\n\n        ```js\n        fire({a: '<b>'\n        ```\n\n        %s",
        ":::tip[Heat]\n%s\n:::",
        "{/* Don't forget. */}\n%s {count} <Icon name='x' />",
        "importing is easy. %s",
    ],
)
def test_prose_takes_a_link_wherever_it_stands(tmp_path, place):
    assert applied(tmp_path, place) == page("Notes", place % LINKED)


@pytest.mark.parametrize(
    "place",
    [
        "export const a = {\n  b: 1,\n\n  c: '%s',\n};",
        "export const A = () => (\n  <p>\n\n%s\n\n  </p>\n);",
        "{/*\n\n%s\n\n*/}",
        "{shown && <p>%s</p>}",
        '<Card title="%s" />',
        "<Link to='/a'>%s</Link>",
        "<a href='https://example.org/'>\n\n%s\n\n</a>",
        "<Card href='/a'>\n\n%s\n\n</Card>",
        "See <Tooltip>%s</Tooltip>",
        "<FileTree>\n\n- %s\n\n</FileTree>",
        "<CodeBlock>\n%s\n</CodeBlock>",
        "<details>\n<summary>%s</summary>\n</details>",
        "<Tabs>\n        ```text\n        %s\n        ```\n</Tabs>",
        "{/* linkcbr: off */}\n\n%s",
    ],
)
def test_code_and_what_a_component_may_not_show_as_prose_take_none(tmp_path, place):
    assert applied(tmp_path, place) == page("Notes", place % MENTION)


def test_indentation_changes_no_block():
    text = "<Steps>\n    1. One\n\n       Two\n    2. Three\n        - Four\n\n          ```\n          five\n\n          ```\n    3. Six\n</Steps>"
    assert blocks(text) == ["One", "Two", "Three", "Four", "code: five", "Six"]


def test_links_in_tags_are_links_and_computed_ones_are_not_checked(tmp_path):
    tags = "<Link to='gone.md'>a</Link>\n\n<LinkCard\n  href=\"lost.md\"\n/>\n\n<a href={url('/x')}>b</a>\n\n"
    files = {"a.mdx": page("A", tags + links("b.mdx#own", "b.mdx#none")), "b.mdx": page("B", "## Glaze {/* #own */}")}
    assert broken(tmp_path, files) == ["gone.md", "lost.md", "b.mdx#none"]


def test_a_component_of_the_project_may_add_ids():
    assert read("<Options />").has_unseen_ids
    assert "clip" not in [anchor.id for anchor in read("<Video id='clip' />\n\n## Glaze").anchors]
    assert not read("<Tabs>\n<TabItem>\na\n</TabItem>\n</Tabs>").has_unseen_ids


def test_any_text_is_read_and_each_link_is_where_it_is_said_to_be():
    parts = ["<A", "<a href='x'", " to='y'", ">", "/>", "</A>", "</a>", "{", "}", "{/*", "*/}", "\n", "\n\n", "    ", "\t",
             "```", "- ", "> ", "import a from 'b'", "export const a = (", ")", "'", '"', "[a](b)", "## ", ":::", "word"]  # fmt: skip
    chance = random.Random(1)
    for _ in range(1500):
        text = "".join(chance.choices(parts, k=chance.randint(1, 25)))
        read(text)
        for link in Markdown(MDX).open(text, Path("a.mdx")).links:
            assert text[slice(*link[1])] == as_written(link.href), text
