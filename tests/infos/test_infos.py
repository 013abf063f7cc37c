"""The three filters, mostly on the examples of Mock and Vemuri (1997)."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcbr.config import TriageSettings
from linkcbr.errors import LinkcbrError
from linkcbr.infos import Article, Filter, Rating, Row
from linkcbr.infos.article import verdict_of
from linkcbr.infos.concepts import index_concepts
from linkcbr.infos.tables import CountTable
from linkcbr.model import Verdict
from linkcbr.text import wordnet
from linkcbr.text.sentences import sentences
from linkcbr.text.words import words

YES, UNKNOWN, NO = Verdict.SUGGESTED, Verdict.UNKNOWN, Verdict.NOT_SUGGESTED
PRINTED = TriageSettings(rule="printed")
TABLE_1 = {
    "agent": (8, 0),
    "flames": (2, 7),
    "mock@intel.com": (3, 3),
    "crisha accepted": (6, 1),
    "crisha rejected": (2, 3),
}
SECTION_5_2 = [
    f"{{<person> <{verb}> <{thing}>=> {verdict}}}"
    for verdict, things in (
        ("suggested", ["information", "system"]),
        ("not suggested", ["location", "person", "communication"]),
    )
    for thing in things
    for verb in ("get", "search")
]


def about(subject, text="", **more):
    return Article(subject or text, subject, text, **more)


def by_patterns(patterns, text, language="en", **more):
    infos = Filter([], TriageSettings(patterns=tuple(patterns), **more))
    return infos.explain(Article("page", text=text, language=language))


@pytest.mark.parametrize(
    ("features", "lean", "verdict"),
    [
        (["agent", "flames"], 10 / 17 - 7 / 17, YES),
        (["agent"], 1, YES),
        (["flames"], -5 / 9, NO),
        (["mock@intel.com"], 0, UNKNOWN),
        (["crisha accepted"], 5 / 7, YES),
        (["unseen"], 0, UNKNOWN),
    ],
)
def test_table_1(features, lean, verdict):
    table = CountTable(
        "all", *([[row] for row, counts in TABLE_1.items() for _ in range(counts[side])] for side in (0, 1))
    )
    assert table.lean(features) == pytest.approx(lean)
    assert verdict_of(table.lean(features), 0.15) is verdict


def test_equation_3_weighs_each_table():
    ratings = [Rating(about("agent", "planning", authors=("Desk",)), True), Rating(about("flames", "insults"), False)]
    score = Filter(ratings, PRINTED).hill_climbing.score(about("agents", "insults", authors=("desk",)))
    assert score == pytest.approx(0.15 + 0.35 - 0.25)


def test_an_author_alone_equals_the_margin_and_so_does_not_decide():
    ratings, new = [Rating(about("agent", authors=("Desk",)), True)], about("xyzzy", authors=("Desk",))
    assert Filter(ratings, PRINTED).judge(new).verdict is UNKNOWN
    assert Filter(ratings, TriageSettings(rule="printed", margin=0.14)).judge(new).verdict is YES


@pytest.mark.parametrize("rule", ["printed", "balanced"])
@pytest.mark.parametrize(("agrees", "verdict"), [(True, NO), (False, YES)])
def test_a_colleagues_rejection_counts_as_it_has_before(rule, agrees, verdict):
    seen, new = [Article(str(number)) for number in range(8)], Article("new")
    ratings = [Rating(article, False, "editor") for article in [*seen[:4], new]]
    ratings += [Rating(article, True, "editor") for article in seen[4:]]
    ratings += [Rating(article, (number >= 4) == agrees, "writer") for number, article in enumerate(seen)]
    found = Filter(ratings, TriageSettings(rule=rule), reviewer="writer").explain(new)
    assert found.verdict is verdict
    rows = next(vote.rows for vote in found.votes if vote.table == "collaborative")
    assert rows == [Row("collaborative", "editor rejected", *((0, 4) if agrees else (4, 0)))]


def manual(size=60):
    """Pages that share their everyday words, and six release notes."""
    draw = random.Random(1)
    rare = [f"x{first}{second}" for first in "bcdfghjklmnpqrstvwz" for second in "bcdfghjklmnpqrstvwz"]
    common = ["run", "install", "package", "command", "project"]
    pages = [about(" ".join(draw.sample(rare, 2)), " ".join(draw.sample(rare, 12) + common)) for _ in range(size)]
    notes = [about(f"Release 1.{number}", f"Fixed bugs and {rare[number]}. {' '.join(common)}") for number in range(6)]
    return pages, notes


def test_a_few_rejections_quiet_their_kind_and_nothing_else():
    pages, notes = manual()
    infos = Filter([Rating(note, False) for note in notes[:3]], background=pages + notes)
    assert {infos.judge(note).verdict for note in notes[3:]} == {NO}
    assert {infos.judge(page).verdict for page in pages} == {UNKNOWN}


@pytest.mark.parametrize("rejections", [1, 2])
def test_one_or_two_rejections_demote_no_other_page_however_alike(rejections):
    pages, notes = manual()
    infos = Filter([Rating(note, False) for note in notes[:rejections]], background=pages + notes)
    assert NO not in {infos.judge(page).verdict for page in pages + notes[rejections:]}
    assert infos.explain(notes[-1]).lacks_rejected_neighbours or rejections == 1


@pytest.mark.parametrize("seed", range(10))
def test_unrelated_rejections_among_acceptances_demote_few_pages(seed):
    draw = random.Random(seed)
    vocabulary = [f"x{first}{second}" for first in "bcdfghjklm" for second in "bcdfghjklmnpqrstvwz"]
    pages = [about(" ".join(draw.sample(vocabulary, 3)), " ".join(draw.sample(vocabulary, 30))) for _ in range(100)]
    infos = Filter([Rating(page, number < 16) for number, page in enumerate(pages[:20])], background=pages)
    assert sum(infos.judge(page).verdict is NO for page in pages[20:]) <= 4


def test_as_printed_rejections_alone_reject_everything():
    pages, notes = manual()
    infos = Filter([Rating(note, False) for note in notes[:3]], PRINTED)
    assert {infos.judge(page).verdict for page in pages} == {NO}


@pytest.mark.parametrize(("times", "verdict"), [(1, UNKNOWN), (2, NO)])
def test_one_bad_link_does_not_make_a_bad_page(times, verdict):
    pages, _ = manual()
    assert Filter([Rating(pages[0], False)] * times, background=pages).judge(pages[0]).verdict is verdict


@pytest.mark.parametrize("rule", ["printed", "balanced"])
def test_an_overridden_row_replaces_what_was_learnt(rule):
    ratings = [Rating(about(f"agent {number}"), True) for number in range(5)]
    infos = Filter(ratings, TriageSettings(rule=rule), overrides=[Row("subject", "agent", 0, 9)])
    assert infos.judge(about("agent")).verdict is NO


def concepts(subject, text=""):
    return {wordnet.name(concept): relevancy for concept, relevancy in index_concepts(about(subject, text)).items()}


def test_only_concepts_that_recur_nearby_index_an_article():
    assert set(concepts("", "A car met an automobile. It was a violin.")) == {"car.n.01"}
    assert not concepts("", "A car. So it is. So it is. So it is. An automobile.")


def test_a_neighbour_chooses_the_sense():
    assert "hacker.n.01" in concepts("", "The hacker met a golfer.")
    assert "hacker.n.02" in concepts("", "The hacker met a programmer.")


def test_relevancy_is_frequency_times_rarity():
    assert concepts("car car")["car.n.01"] == pytest.approx(2 * concepts("car")["car.n.01"])
    assert concepts("zeppelin").popitem()[1] > concepts("car")["car.n.01"]


def test_case_memory_decides_what_hill_climbing_cannot():
    infos = Filter([Rating(about("truck"), True), Rating(about("violin"), False)], PRINTED)
    assert infos.judge(about("truck")).stage == "hill-climbing"
    found = infos.explain(about("car"))
    assert (found.verdict, found.stage) == (YES, "cases")
    # Eq. 4 with one concept: car and truck are both a step below motor vehicle, at depth 11.
    assert [(case.key, case.concepts) for case in found.cases] == [("truck", ["car.n.01"])]
    assert found.score == pytest.approx(22 / 24 * concepts("car")["car.n.01"])


@pytest.mark.parametrize(("mismatch", "verdict"), [(0.15, UNKNOWN), (0.3, YES)])
def test_cars_recall_bicycles_if_the_mismatch_allows(mismatch, verdict):
    infos = Filter([Rating(about("bicycle"), True)], TriageSettings(rule="printed", mismatch=mismatch))
    assert infos.judge(about("car")).verdict is verdict


def test_cases_that_tie_decide_nothing():
    infos = Filter([Rating(about("automobile"), True), Rating(about("motorcar"), False)], PRINTED)
    assert infos.judge(about("car")).verdict is UNKNOWN


def test_wordnet_stands_aside_in_other_languages():
    infos = Filter([Rating(about("truck", language="fr"), True)], PRINTED)
    assert infos.judge(about("car", language="fr")).verdict is UNKNOWN
    assert by_patterns(["<person> => suggested"], "Der Hacker.", "de").verdict is UNKNOWN
    assert by_patterns(["der hacker => suggested"], "Der Hacker.", "de").verdict is YES


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        ("<person>", "hacker", True),
        ("<person>", "engineers", True),
        ("<person>", "life form", False),
        ("<person>", "organism", False),
        ("<person> <search> <help>", "my employer is looking for assistance", True),
        ("<person> <search> <help>", "We searched everywhere for aid.", True),
        ("<search> <help>", "assistance is what my employer is looking for", False),
        ("<person> <search> <help>", "My employer is looking. Assistance came.", False),
        ("<person> 'powers up' <object>", "The engineer powers up the computer.", True),
        ("<person> 'powers up' <object>", "The engineer powers the computer up.", False),
        ("<person>", "server", True),
        ("<server.n.01>", "waitress", True),
        ("<server.n.03>", "waitress", False),
        ("<life form>", "Life forms abound.", True),
        ("<unit>", "It was in a", False),
        ("don't use", "Don’t ever use it.", True),
    ],
)
def test_what_activates_a_pattern(pattern, text, matches):
    assert by_patterns([f"{pattern} => not-suggested"], text).verdict is (NO if matches else UNKNOWN)


@pytest.mark.parametrize(
    ("text", "fired"),
    [
        ("The student got information.", [0]),
        ("The student is looking for information.", [1]),
        ("The student acquired a network.", [2]),
        ("The student is looking for a network.", [3]),
        ("The student acquired a region.", [4]),
        ("The student is looking for a region.", [5]),
        ("The student got an engineer.", [6]),
        ("The student is looking for an engineer.", [7]),
        ("The student got a message.", [8]),
        ("The student is looking for a message.", [9]),
        ("Rain fell on the region.", []),
    ],
)
def test_the_ten_patterns_of_section_5_2(text, fired):
    found = by_patterns(SECTION_5_2, text)
    assert [SECTION_5_2.index(trigger.pattern) for trigger in found.triggers] == fired
    assert found.verdict is (UNKNOWN if not fired else YES if fired[0] < 4 else NO)


def test_as_printed_information_is_also_communication_and_the_patterns_cancel():
    found = by_patterns(SECTION_5_2, "The student got information.", rule="printed")
    assert (found.verdict, [trigger.sign for trigger in found.triggers]) == (UNKNOWN, [1, -1])


def test_each_sentence_adds_to_the_weight():
    assert by_patterns(["tea => suggested", "gin => not-suggested"], "Tea, tea. Gin. More gin.").score == -1


@pytest.mark.parametrize(
    ("pattern", "remedy"),
    [
        ("<persn> => suggested", "did you mean <person>"),
        ("<search.v.99> => suggested", "<search.v.02>"),
        ("<person => suggested", "unpaired <"),
        ("<person>", "=> suggested"),
        ("=> suggested", "needs words"),
        ("<> => suggested", "no noun or verb"),
        ("<person> => maybe", "=> not-suggested"),
    ],
)
def test_a_bad_pattern_names_its_remedy(pattern, remedy):
    with pytest.raises(LinkcbrError, match=remedy):
        by_patterns([pattern], "")


def test_sentences_do_not_end_at_abbreviations():
    text = "Use e.g. v1.2 of it. pip works (see Fig. 2). Ask Dr. J. Smith!\nA heading"
    assert sentences(text) == ["Use e.g. v1.2 of it.", "pip works (see Fig. 2).", "Ask Dr. J. Smith!", "A heading"]


def test_words_in_other_scripts():
    assert words("Größe—naïve हिन्दी 設定方法") == ["größe", "naïve", "हिन्दी", "設定", "方法"]


TEXTS = st.lists(st.sampled_from(["car", "truck", "violin", "cello", "the", ".", "é", "設定"]), max_size=6).map(
    " ".join
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(TEXTS, TEXTS, st.booleans()), max_size=8), TEXTS, st.sampled_from(["printed", "balanced"]))
def test_reversing_every_rating_reverses_the_scores(rated, text, rule):
    def score(flip):
        ratings = [Rating(Article(f"{one}/{two}", one, two), liked != flip) for one, two, liked in rated]
        infos = Filter(ratings, TriageSettings(rule=rule))
        return [infos.ask(stage, Article("new", text, text)).score for stage in ("hill-climbing", "cases")]

    assert score(True) == pytest.approx([-each for each in score(False)], abs=1e-9)
