"""Accepting, rejecting and the profile, through the real command."""

import re
import shutil
from pathlib import Path

import pytest
from support.sites import SAMPLES, run, run_json

from linkcbr.assistant import Assistant
from linkcbr.model import Proposal

TURRET = "collections/turret-clock.html"


@pytest.fixture
def site(tmp_path):
    """The museum as a project, without its patterns and decisions."""
    (tmp_path / "linkcbr.toml").write_text("min-probability = 0.1\n")
    return shutil.copytree(SAMPLES / "museum" / "public", tmp_path / "public")


def suggested(site):
    return run_json("suggest", site)["proposals"]


def refusal(*arguments):
    done = run(*arguments)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_rejected_proposal_stays_away_until_its_reviewer_forgets_it(site):
    key = suggested(site)[0]["id"]
    first = run("reject", site, "--id", key, "--reviewer", "editor")
    assert str(site.parent / ".linkcbr" / "public" / "editor.jsonl") in first.stderr
    assert key not in [proposal["id"] for proposal in suggested(site)]
    assert "--reviewer editor" in refusal("reject", site, "--id", key, "--forget", "--reviewer", "writer")
    assert "warning" not in run("reject", site, "--id", key, "--forget", "--reviewer", "editor", "--no-cache").stderr
    assert suggested(site)[0]["id"] == key


@pytest.mark.parametrize(("key", "value"), [("phrase", "turret clock"), ("target", TURRET)])
def test_a_phrase_or_a_target_is_rejected_on_every_page(site, key, value):
    run("reject", site, f"--{key}", value)
    assert value not in [proposal[key] for proposal in suggested(site)]
    run("reject", site, f"--{key}", value, "--forget")
    assert value in [proposal[key] for proposal in suggested(site)]


def test_two_rejections_demote_a_targets_other_proposals(site):
    before = suggested(site)
    assert {proposal["verdict"] for proposal in before} == {"unknown"}
    one, two, *_ = (proposal["id"] for proposal in before if proposal["target"] == TURRET)
    run("reject", site, "--id", one, "--id", two)
    after = suggested(site)
    assert {proposal["target"] for proposal in after if proposal["verdict"] == "not-suggested"} == {TURRET}
    assert after[-1]["target"] == TURRET


def test_an_acceptance_shows_in_the_profile(site):
    proposal = suggested(site)[0]
    assert run_json("accept", site, "--id", proposal["id"])["recorded"][0]["target"] == proposal["target"]
    assert re.search(rf"1 +0  {re.escape(proposal['target'])}", run("profile", site).stdout)


def test_an_overridden_row_changes_verdicts_until_it_is_forgotten(site):
    run("profile", site, "--set", "subject", "Turrets", 0, 5)
    assert re.search(r"0 +5  turrets  \(set by hand\)", run("profile", site).stdout)
    assert {proposal["target"] for proposal in suggested(site) if proposal["verdict"] != "unknown"} == {TURRET}
    run("profile", site, "--forget", "subject", "turret")
    assert {proposal["verdict"] for proposal in suggested(site)} == {"unknown"}


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["accept"], "--id"),
        (["reject", "--phrase", " "], "give the words"),
        (["reject", "--phrase", "clock", "--forget"], "no decision"),
        (["reject", "--target", "turret-clock.html"], TURRET),
        (["profile", "--set", "title", "clock", 1, 0], "subject"),
        (["profile", "--set", "text", "two words", 1, 0], "one word"),
    ],
)
def test_a_mistaken_command_names_its_remedy_and_writes_nothing(site, arguments, remedy):
    assert remedy in refusal(arguments[0], site, *arguments[1:])
    assert not (site.parent / ".linkcbr").exists()


def test_a_misspelt_concept_is_reported_with_its_file(site):
    (site.parent / "linkcbr.toml").write_text('[triage]\npatterns = ["<persn> => suggested"]\n')
    assert re.search(r"linkcbr\.toml: .* did you mean <person>", refusal("suggest", site))


@pytest.mark.parametrize("reviewer", ["editor", "curator", "newcomer"])
def test_the_museum_sample_shows_every_stage(reviewer):
    museum = Assistant(SAMPLES / "museum" / "public", reviewer=reviewer)

    def explained(target):
        return museum.feedback.explain(museum.site, Proposal("", "index.html", target, None, None, 1))

    expected = {
        "visit/volunteer.html": ("not-suggested", "patterns"),
        TURRET: ("suggested", "patterns"),
        "collections/sundials.html": ("suggested", "hill-climbing"),
        "collections/index.html": ("not-suggested", "hill-climbing"),
        "collections/longcase-clocks.html": ("suggested", "cases"),
    }
    assert {target: (explained(target).verdict, explained(target).stage) for target in expected} == expected
    tables = {vote.table for vote in explained("collections/sundials.html").votes}
    assert tables == {"author", "subject", "text", "collaborative", "page"}
    assert not museum.warnings
    accuracy = museum.feedback.evaluate(museum.site)
    assert accuracy.correct + accuracy.unknown + accuracy.incorrect == pytest.approx(1)
    assert accuracy.correct > accuracy.incorrect


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "triage.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert names["infos"].judge(names["appeal"]).verdict == "not-suggested"
