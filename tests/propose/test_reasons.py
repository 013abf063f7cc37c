"""Reasons are true, and `explain` says what moved a proposal."""

import re

import pytest
from support.encyclopedia import Encyclopedia, name
from support.orchard import MENTION, orchard, topic
from support.sites import SAMPLES, html_page, run, write_files

from linkcbr import Assistant, Document, Documents


def proposal_to(target, files):
    found = Assistant(Documents(Document(*each) for each in files.items())).propose(["diary.html"], min_probability=0)
    return next(p for p in found if p.target == target)


@pytest.mark.parametrize("site", ["museum/public", "stargazing"])
def test_words_that_are_said_to_be_on_both_pages_are_on_both(site):
    assistant, checked = Assistant(SAMPLES / site, cache=False), 0
    for p in assistant.propose(top=99, min_probability=0):
        for shared in (
            found[1] for reason in p.reasons if (found := re.match("both pages use the words? (.+)", reason))
        ):
            for page in (assistant.site.pages[p.page], assistant.site.pages[p.target]):
                assert set(shared.split(", ")) <= set(re.findall(r"\w+", f"{page.title} {page.text}".lower()))
                checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("title", "reason"),
    [
        ("Whip Grafting Guide", "the phrase is that page's title"),
        ("Whip Graft Guides", "the phrase resembles that page's title"),
        ("Whip Grafting Guide: a first attempt", "the phrase is part of that page's title"),
    ],
)
def test_a_phrase_is_called_a_title_only_if_it_is_one(title, reason):
    files = orchard(MENTION, grafting=html_page(title, "<p>Cut scion and stock to matching slopes.</p>"))
    assert proposal_to("grafting.html", files).reasons[0] == reason


def test_pages_that_link_other_forms_of_the_words_are_not_said_to_link_the_phrase():
    link = '<p>Young trees also need <a href="grafting.html">summer nursing</a> in their first year.</p>'
    files = orchard("<p>The summer nurses came for the two new trees.</p>", bees=topic("bees.html", link))
    assert proposal_to("grafting.html", files).reasons[0] == "bees.html links similar words there"


@pytest.mark.parametrize(("tree", "fragment"), [("pears", "pear-wax"), ("plums", "plum-wax")])
def test_the_sentence_chooses_between_sections_of_one_name(tree, fragment):
    sections = "".join(
        f'<h2>For {kind}s</h2><h3 id="{kind}-wax">Sealing with beeswax</h3><p>Warm it well for {kind} wood.</p>'
        for kind in ("pear", "plum")
    )
    files = orchard(f"<p>On the {tree} we tried sealing with beeswax.</p>", grafting=topic("grafting.html", sections))
    assert proposal_to("grafting.html", files).fragment == fragment


def test_explain_opens_with_what_raised_and_lowered_the_proposal(tmp_path):
    assistant = Assistant(write_files(tmp_path, Encyclopedia([20]).files))
    best = assistant.propose([name(20)])[0]
    evidence = assistant.explain(best.id).evidence
    assert {"own names", "precedents"} & {each.group for each in evidence.influences if each.change > 0}
    assert evidence.link_symptoms
    output = run("explain", "--id", best.id, cwd=tmp_path).stdout
    assert output.index("What raised it") < output.index("Reasons") < output.index("Pages as cases")
