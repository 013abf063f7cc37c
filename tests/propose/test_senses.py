"""Which page some words are taken to mean."""

import pytest
from support.orchard import orchard
from support.sites import html_page

from linkcbr import Assistant, Document, Documents


def from_diary(files):
    """All its proposals, the likeliest first."""
    documents = Documents(Document(name, html) for name, html in files.items())
    return Assistant(documents, min_probability=0, top=99).propose(["diary.html"])


@pytest.mark.parametrize(("title", "said"), [("Press v2.4", "2.4"), ("Press 2.4", "v2.4")])
def test_a_version_is_the_same_with_or_without_its_v(title, said):
    release = html_page(f"{title} is out", "<p>It counts the bottles as they are filled.</p>")
    files = orchard(f"<p>For the new counter, see the notes on {said} before you start.</p>", news=release)
    best = from_diary(files)[0]
    assert best.target == "news.html"
    assert said in best.phrase


@pytest.mark.parametrize("tree", ["pear", "plum"])
def test_of_two_pages_with_one_title_the_address_that_the_sentence_names_wins(tree):
    calendar = html_page("Pruning Calendar", "<p>Cut in the dry weeks, and burn whatever looks cankered.</p>")
    files = orchard(f"<p>Before you touch the old {tree}, read the Pruning Calendar again.</p>")
    files |= {
        f"{folder}/calendar.html": calendar.replace("dry", f"{weather} dry")
        for folder, weather in [("pear", "cold"), ("plum", "warm")]
    }
    best = from_diary(files)[0]
    assert (best.target, best.phrase) == (f"{tree}/calendar.html", "Pruning Calendar")


def test_one_ordinary_word_of_a_title_is_not_shown_even_on_a_site_without_links():
    documents = Documents(Document(name, html) for name, html in orchard().items())
    shown, hidden = (Assistant(documents, min_probability=least).propose(["pressing.html"]) for least in (0.4, 0))
    assert "fruit" in [proposal.phrase for proposal in hidden]
    assert not shown


@pytest.mark.parametrize(
    ("word", "phrase"), [("dependencies", "Whip Grafting Guide dependencies"), ("depends", "Whip Grafting Guide")]
)
def test_a_word_that_links_often_end_in_is_taken_along_but_not_another_of_its_stem(word, phrase):
    files = orchard(f"<p>As the Whip Grafting Guide {word} on page two, we waited for a dry day.</p>")
    for kind in ("cider", "perry", "jam", "juice", "vinegar"):
        files[f"{kind}.html"] = html_page(
            kind,
            f'<p>Before making {kind}, go over all the <a href="storing.html">{kind} dependencies</a> with care.</p>',
        )
    assert [proposal.phrase for proposal in from_diary(files) if proposal.target == "grafting.html"] == [phrase]
