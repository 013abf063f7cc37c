"""Finding a phrase, a link or a page in the source."""

import pytest
from support.sites import html_page, write_files

from linkcbr.assistant import Assistant
from linkcbr.formats.html.page import read_html
from linkcbr.model import Quote

KILN = Quote("Load the ", "kiln", " slowly.")


def opened(path):
    assistant = Assistant(path, cache=False)
    return assistant.positions, assistant.site.pages[assistant.page]


def locate_quotes(path, quotes):
    positions, page = opened(path)
    return positions.of_quotes(page, quotes)


def locate_hrefs(path, hrefs):
    positions, page = opened(path)
    return positions.of_hrefs(page, hrefs)


def located(path, marked, quote, encoding="utf-8"):
    """Whether the quote is found at the `‸` of `marked`, or nowhere if that has none."""
    path.write_bytes(marked.replace("‸", "").encode(encoding))
    [found] = locate_quotes(path, [quote])
    lines = marked.partition("‸")[0].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    expected = (len(lines), len(lines[-1]) + 1) if "‸" in marked else None
    return (found and (found.line, found.column)) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "<p>Load\r\nthe\r<b>‸ki</b>ln&nbsp;slowly.",
        "<p>&Eacute;t&eacute;: Load the ‸&#107;iln slowly.",
        "<title>Load the kiln slowly.</title><p title='a > Load the kiln slowly.'>Load the ‸kiln slowly.",
        "<!-- Load the kiln slowly. --><script>'<p>Load the kiln slowly.'</script><p>Load the ‸kiln slowly.",
        "<nav>Load the kiln slowly.</nav><main><p>Load the ‸kiln slowly.</main>",
        "<p>Load the</p><p>kiln slowly.</p><p>Load the ‸kiln slowly.",
        "<p>Load <button>Copy</button>the <svg><title>icon</title></svg>‸kiln slowly.",
        "<p>Load the kiln quickly.",
    ],
)
def test_a_phrase_is_found_in_html(tmp_path, marked):
    assert located(tmp_path / "a.html", marked, KILN)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_columns_count_characters(tmp_path, name, encoding):
    assert located(tmp_path / name, "Crème brûlée. Load the ‸kiln slowly.", KILN, encoding)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_repeated_sentence_is_told_from_the_first(tmp_path, name):
    marked = "<p>Load the kiln slowly.</p>\n\n<br>Load the ‸kiln slowly."
    assert located(tmp_path / name, marked, Quote("Load the ", "kiln", " slowly.", repeat=1))


@pytest.mark.parametrize(
    "marked",
    [
        "---\ntitle: Load the kiln slowly.\n---\n- Load *the*\n  ‸kiln slowly.",
        '!!! note\n\n    === "Gas"\n\n        Load the ‸kiln slowly.',
        "/// tip\nLoad [the](a.md){ .b } ‸kiln slowly.\n///",
        "Load the ‸`kiln` slowly.",
        ":fire: Load <!-- note --> the ‸kiln[^1] slowly.\n\n[^1]: Note.",
        "| A |\n|---|\n| Load the ‸kiln slowly. |",
        "<div markdown>\nLoad the ‸kiln slowly.\n</div>",
        "# Load the kiln slowly.",
        '!!! note "Load the kiln slowly."',
        "Load [the kiln](a.md) slowly.",
        "Load [the kiln] slowly.",
        "Load `the kiln` slowly.",
        "Load <code>the kiln</code> slowly.",
        "![Load the kiln slowly.](a.png)",
        "<div>Load the kiln slowly.</div>",
        "{{ Load the kiln slowly. }}",
        "$$ Load the kiln slowly. $$",
        "    Load the kiln slowly.",
    ],
)
def test_a_phrase_is_found_in_markdown_only_where_a_link_may_stand(tmp_path, marked):
    assert located(tmp_path / "a.md", marked, KILN)


def test_a_footnote_counts_as_standing_at_the_end(tmp_path):
    assert located(tmp_path / "a.md", "A[^1]\n\n[^1]: Load the kiln slowly.\n\nLoad the ‸kiln slowly.", KILN)


def test_built_text_may_differ_in_quotes_dashes_and_macros(tmp_path):
    quote = Quote("Since 2.1 it’s “safe” — load the ", "kiln", " at 900 degrees.")
    assert located(tmp_path / "a.md", 'Since {{ v }} it\'s "safe" --- load the ‸kiln at {{ t }} degrees.', quote)
    assert located(tmp_path / "a.md", "{{ a }} kiln {{ b }}", quote)


def test_a_link_is_found_where_it_can_be_mended(tmp_path):
    files = {
        "a.html": "<!-- <a href='x?a&b'> -->\n<a data-href=y HREF='x?a&amp;b'>",
        "a.md": "`[a](x.md)`\n[a](x.md) and [b]\n\n[b]: <y z.md>",
    }
    write_files(tmp_path, files)
    found = locate_hrefs(tmp_path / "a.html", ["x?a&b", "y"]) + locate_hrefs(tmp_path / "a.md", ["x.md", "y z.md"])
    assert [place and (place.line, place.column) for place in found] == [(2, 22), None, (2, 5), (4, 6)]


def test_a_built_page_leads_to_its_markdown_and_a_listing_to_none(tmp_path):
    first, second = "It's best to load the kiln slowly and evenly.", "Leave a finger of room around every pot."
    built = f"<p>{first.replace(chr(39), '&rsquo;')}</p>"
    files = {
        "content/2024-loading.md": f"{first}\n\n{second}",
        "content/other.md": "Glaze is glass that has been ground to powder.",
        "public/other/index.html": html_page("Loading", f"{built}<p>{second}</p>"),
        "public/index.html": html_page("Posts", built),
    }
    assistant = Assistant(write_files(tmp_path, files) / "public", source=tmp_path / "content")
    assert list(map(assistant.source_of, assistant.site.pages)) == [None, tmp_path / "content/2024-loading.md"]


def test_the_repeats_of_a_quote_are_found_with_one_reading_of_the_page(tmp_path, monkeypatch):
    positions, page = opened(write_files(tmp_path, {"a.html": "<p>Load the kiln slowly.</p>\n" * 50}) / "a.html")
    readings = []
    monkeypatch.setattr("linkcbr.formats.html.page.read_html", lambda *a, **k: readings.append(a) or read_html(*a, **k))
    found = positions.of_quotes(page, [Quote("Load the ", "kiln", " slowly.", n) for n in range(50)])
    assert ([place.line for place in found], len(readings)) == (list(range(1, 51)), 1)


def test_a_phrase_is_found_after_a_long_run_of_white_space(tmp_path):
    assert located(tmp_path / "a.html", f"<p>Load the{' ' * 200_000}‸kiln slowly.", KILN)
