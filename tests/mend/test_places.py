import random

import pytest
from support.mending import kiln
from support.sites import html_page, write_files

from linkcbr import Assistant


@pytest.mark.parametrize(
    ("before", "words", "after", "place"),
    [
        ("Choose among the ", "clay bodies", ".", "clays.md"),
        ("Try ", "brushing", " instead.", "../guide/glazing.md#brushing"),
        ("Old frits are unsafe, as ", "the advisory that we published earlier", " says.", "../news/lead.md"),
    ],
)
def test_words_lead_to_their_place_even_if_they_name_nothing(tmp_path, before, words, after, place):
    assert Assistant(kiln(tmp_path)).places("reference/tools.md", words, before, after)[0].href == place


def test_unsaved_text_and_a_new_page_get_places_without_learning_again(tmp_path):
    assistant = Assistant(kiln(tmp_path))
    assert assistant.rank_places("index.md", "brushing")[0].place == ("guide/glazing.md", "brushing")
    write_files(tmp_path, {"docs/news/fair.md": "# Fair\n"})
    assistant.update(relearn=False)
    assistant.edit(tmp_path / "docs/news/fair.md", "# Fair\n\nWe will show all our [clay bodies]() on Sunday.\n")
    [mend] = assistant.mends(["news/fair.md"])
    assert mend.choices[0].href == "../reference/clays.md"


def small_site(folder, href, words="that"):
    files = {
        "index.html": html_page(
            "Home", f'<p>Before you begin with anything else, see <a href="{href}">{words}</a>.</p>'
        ),
        "guide/setup.html": html_page("Setting up", '<p>Unpack it.</p><h2 id="first-steps">First steps</h2><p>Go.</p>'),
        "uninstall.html": html_page("Uninstalling", "<p>Delete the folder.</p>"),
        "release-1.html": html_page("Release 1", '<p>The first.</p><h2 id="fixes">Fixes</h2><p>None.</p>'),
        "files/plan.pdf": b"%PDF",
    }
    [mend] = Assistant(write_files(folder, files)).mends()
    return mend


@pytest.mark.parametrize(
    ("href", "place"),
    [
        ("setup.html", "guide/setup.html"),
        ("guide/Setup.html", "guide/setup.html"),
        ("guide/setup.md#first-steps", "guide/setup.html#first-steps"),
        ("guide/setpu.html", "guide/setup.html"),
        ("guide/setup.html#frist-steps", "guide/setup.html#first-steps"),
        ("plan.pdf", "files/plan.pdf"),
        ("www.example.org/a", "https://www.example.org/a"),
        ("office@example.org", "mailto:office@example.org"),
    ],
)
def test_a_slip_in_an_address_is_seen_through(tmp_path, href, place):
    assert small_site(tmp_path, href).choices[0].href == place


@pytest.mark.parametrize(
    ("href", "words"),
    [
        ("install.html", "installing"),
        ("release-2.html", "release 2"),
        ("api/setup.html#options", "options"),
        ("guide/setup.html#fixes", "that"),
        ("nothing-alike.html", "that"),
        ("%FF.html#%FE", "that"),
        ("map.pdf", "setting up"),
    ],
)
def test_a_lookalike_is_never_sure(tmp_path, href, words):
    assert not small_site(tmp_path, href, words).sure


def test_places_stay_in_the_pages_own_language(tmp_path):
    files = {}
    for language in ("en", "de"):
        files[f"{language}/raku.html"] = html_page("Raku", "<p>Raku, raku.</p>", lang=language)
        files[f"{language}/tea.html"] = html_page(
            "Tea", "<p>One two three <a>raku</a> four five six.</p>", lang=language
        )
    mends = Assistant(write_files(tmp_path, files)).mends()
    assert [[choice.target[:2] for choice in mend.choices] for mend in mends] == [["de"], ["en"]]


@pytest.mark.parametrize("seed", range(3))
def test_every_choice_works_and_the_probabilities_add_up_to_one_at_most(tmp_path, seed):
    rng, assistant = random.Random(seed), Assistant(kiln(tmp_path))
    site, pieces = assistant.site, ["glaz", "ing", "kiln", " ", "#", "/", "../", ".md", "1.0", "釉薬", "%", "\0", "É"]
    for _ in range(25):
        page = site.pages[rng.choice(list(site.pages))]
        words, before, old = ("".join(rng.choices(pieces, k=rng.randrange(6))) for _ in range(3))
        choices = assistant.places(page.name, words, before, old=old, limit=10)
        assert sum(choice.probability for choice in choices) <= 1.01
        for choice in choices:
            found = site.resolve(page, choice.href)
            assert (found.target, found.fragment or None) == (choice.target, choice.fragment)
            assert choice.fragment in (None, *site.pages[choice.target].ids)


def test_no_mend_is_sure_where_most_links_of_a_kind_fail(tmp_path):
    files = {f"docs/pot{n}.md": f"# Pot {n}\n\nIt stands by [pot {n + 1}](all/pot{n + 1}.md).\n" for n in range(101)}
    mends = Assistant(write_files(tmp_path, files | {"mkdocs.yml": "site_name: Pots\n"})).mends()
    assert mends[0].choices[0].href == "pot1.md"
    assert not any(mend.sure for mend in mends) and "may have misread" in mends[0].why


def test_a_heading_whose_own_permalink_is_dead_is_still_a_place(tmp_path):
    body = '<p>Wait.</p><h2 id="slow-cooling">Slow cooling<a href="#slow-coolin">¶</a></h2><p>Wait longer.</p>'
    [mend] = Assistant(write_files(tmp_path, {"index.html": html_page("Firing", body)})).mends()
    assert mend.choices[0].href == "#slow-cooling"
