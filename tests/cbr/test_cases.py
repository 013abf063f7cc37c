"""Haffner et al., mechanism by mechanism."""

import numpy as np
import pytest
from support.sites import html_page

from linkcbr import Assistant, Document, Documents
from linkcbr.arrays import Sparse
from linkcbr.cbr import casebase
from linkcbr.cbr.attributes import attributes, author_weights, availability, structure, validation
from linkcbr.cbr.casebase import CaseBase
from linkcbr.cbr.link_cases import LinkCases
from linkcbr.cbr.quality import cumulated, quality
from linkcbr.model import Meta, Page


def keywords_of(html, **cases):
    return Assistant(Documents([Document("a.html", html)]), cases=cases).case("a.html").keywords


TAGGED = """<html lang="en"><head><title>walnut</title><meta name="description" content="hazel"></head><body>
<h1>oak</h1><h2>elm</h2><h3>ash</h3><h4>yew</h4><h5>larch</h5><!-- cedar -->
<p>The fir is on the homepage with <a href="b.html">spruce</a>.</p></body></html>"""


def test_keywords_weigh_as_in_table_1():
    expected = {"walnut": 50, "hazel": 10, "oak": 5, "elm": 4, "ash": 3, "yew": 2, "larch": 1, "fir": 1}
    assert keywords_of(TAGGED, min_keywords=20) == pytest.approx({word: n / 50 for word, n in expected.items()})


def test_the_table_and_the_stop_words_can_be_changed():
    found = keywords_of(TAGGED, weights={"title": 5, "link": 20}, stop_words=["oak"])
    assert (found["spruce"], found["walnut"]) == (1, 0.25)
    assert "oak" not in found


def test_a_longer_page_needs_more_occurrences_of_a_keyword():
    body = "<p>" + "pine " * 9 + "birch birch birch. " + "and so on " * 700 + "</p>"
    assert set(keywords_of(html_page("Trees", body), min_keywords=1)) == {"trees", "pine"}


def test_only_the_heaviest_keywords_are_kept():
    assert list(keywords_of(TAGGED, min_keywords=1, max_keywords=3)) == ["walnut", "hazel", "oak"]


def test_inflections_are_one_keyword():
    found = keywords_of(html_page("Notes", "<p>We prune in winter, as pruning then hurts least. He prunes.</p>"))
    assert found["prune"] == pytest.approx(3 / 55, abs=1e-3)


def test_german_keywords_are_capitalised_away_from_the_start_of_a_sentence():
    page = html_page("Brot", "<p>Morgens knetet man den Teig. Teig ruht lange im Korb.</p>", lang="de")
    found = keywords_of(page, min_keywords=20)
    assert set(found) == {"brot", "teig", "korb"}
    assert found["teig"] == pytest.approx(2 * found["korb"], abs=1e-3)


@pytest.mark.parametrize("drop", [False, True])
def test_acronyms_that_the_text_defines_can_be_stop_words(drop):
    page = html_page("Notes", "<p>We use case-based reasoning (CBR) here. CBR is fast, and CBR is simple.</p>")
    assert ("cbr" in keywords_of(page, drop_acronyms=drop)) is not drop


@pytest.mark.parametrize(
    ("authors", "order", "weights"),
    [
        (("Web Team", "Press Office", "The Archive"), "auto", [1, 1 / 2, 1 / 3]),
        (("The Archive", "Press Office", "Web Team"), "auto", [1, 1, 1]),
        (("The Archive", "Press Office"), "ranked", [1, 1 / 2]),
        (("Web Team", "Press Office"), "equal", [1, 1]),
    ],
)
def test_authors_count_by_their_place_unless_alphabetical(authors, order, weights):
    assert list(author_weights(authors, order).values()) == weights


@pytest.mark.parametrize(
    ("now", "value"), [(150, 1), (100, 1), (200, 1), (99, 0.99), (0, 0.5), (300, 0.5), (1100, 0.1)]
)
def test_validation_falls_with_the_distance_from_the_lifetime(now, value):
    assert validation(100, 200, now) == pytest.approx(value, abs=1e-3)


def test_validation_needs_a_lifetime():
    assert (validation(100, None, 999), validation(None, None, 5), validation(200, 100, 5)) == (1, None, None)


def test_availability_falls_with_state_and_version():
    assert availability(Meta(), 0) is None
    assert availability(Meta(state="reviewed"), 0) == 0.5
    assert availability(Meta(state="published"), 1) == 0.5


def test_a_page_has_one_department_and_counts_less_the_deeper_it_lies():
    assert [structure(path) for path in ("a.html", "shop/a.html", "shop/tools/a.html")] == [
        ("", 1),
        ("shop", 1 / 2),
        ("shop", 1 / 3),
    ]
    assert attributes(Page("shop/a.html", "shop/a.html"), now=0) == {"structure: shop/": 0.5}


def test_qcr_and_qcp():
    found = quality({"a", "b", "c"}, {"a": 0.9, "b": 0.6, "x": 0.5})
    assert (found.qcr, found.qcp) == (0.5, 0.75)
    assert (quality(set(), {}).qcr, quality(set(), {}).qcp) == (None, None)
    assert cumulated([found, quality({"a"}, {"a": 0.5})]).qcr == 0.5


def sparse(matrix):
    rows, columns = np.nonzero(matrix)
    return Sparse.summed(rows, columns, matrix[rows, columns], matrix.shape)


def random_cases(seed, count=140):
    rng = np.random.default_rng(seed)
    symptoms = rng.random((count, 60)) * (rng.random((count, 60)) < np.linspace(0.05, 0.6, 60))
    links = (rng.random((count, count + 5)) < 0.03).astype(float)
    damped = np.sqrt(symptoms) * np.log((count + 1) / ((symptoms > 0).sum(axis=0) + 0.5))
    damped /= np.linalg.norm(damped, axis=1, keepdims=True)
    return sparse(symptoms), sparse(links), damped, np.maximum(links, np.eye(count, count + 5))


def ridge(x, y):
    return np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)


@pytest.mark.parametrize("seed", range(3))
def test_a_case_is_scored_as_if_it_had_never_been_learnt(seed):
    symptoms, links, x, y = random_cases(seed)
    base, case, others = CaseBase(symptoms, links), np.array([7]), np.arange(len(x)) != 7
    weights = ridge(x[others], y[others])
    assert base.classify(case)[0] == pytest.approx(x[7] @ weights, abs=1e-4)
    assert base.classify(case, symptoms.take(np.array([9])))[0] == pytest.approx(x[9] @ weights, abs=1e-4)
    terms, _, learnt = base.weights(7, symptoms.take(case), link=3)
    assert learnt == pytest.approx(weights[terms, 3], abs=1e-4)


def test_the_replay_knows_only_earlier_cases():
    symptoms, links, x, y = random_cases(0)
    order = np.random.default_rng(0).permutation(len(x))
    scores = dict(CaseBase(symptoms, links).replay(order))
    assert not scores[order[0]].any()
    assert scores[order[50]] == pytest.approx(x[order[50]] @ ridge(x[order[:50]], y[order[:50]]), abs=1e-4)


def test_a_large_site_is_learnt_in_groups(monkeypatch):
    monkeypatch.setattr(casebase, "MAX_CASES", 70)
    symptoms, links, x, y = random_cases(1)
    scores = CaseBase(symptoms, links).classify(np.array([0, 139]))
    assert scores[0] == pytest.approx(x[0] @ ridge(x[1:70], y[1:70]), abs=1e-4)
    assert scores[1] == pytest.approx(x[139] @ ridge(x[70:139], y[70:139]), abs=1e-4)


def test_a_links_keywords_are_weighed_without_the_page_that_asks():
    pages, targets, keywords = np.array([0, 1, 2]), np.array([7, 7, 8]), np.array([[5, 0], [5, 6], [5, 0]])
    cases = LinkCases([(pages, targets, keywords)], term_count=10)
    counts, weights = cases.weights(np.array([3, 1, 1]), np.array([7, 7, 7]), np.array([5, 5, 6]))
    assert counts.tolist() == [2, 1, 0]
    assert weights == pytest.approx([2 / 4, 1 / 3, 0])
