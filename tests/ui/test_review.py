"""The review server: whom it answers, and what each decision does."""

import re
import socket

import pytest
from support.audited import garden, page
from support.sites import run, run_json

from linkcbr.assistant import Assistant
from linkcbr.ui.review.desk import Desk
from linkcbr.ui.review.live_report import LiveReport
from linkcbr.ui.review.server import review_app

LINK = '<a href="heap.html">compost heap</a>'
OWN = {"Host": "127.0.0.1:8123", "Origin": "http://127.0.0.1:8123"}


class Review:
    def __init__(self, site, **settings):
        self.assistant = Assistant(site, reviewer="editor", **settings)
        desk = Desk(self.assistant)
        self.client = review_app(desk, LiveReport(self.assistant, desk), 8123, "token").test_client()
        self.first_ids = self.ids()

    def get(self, path=""):
        return self.client.get(f"/token/{path}", headers=OWN)

    def ids(self):
        """By page and target."""
        found = re.findall(
            r'data-id="(\w+)" data-page="(\w+).html" data-target="(\w+).html"[^>]* data-rank', self.get().text
        )
        return {(name, target): key for key, name, target in found}

    def post(self, path, /, **body):
        return self.client.post(f"/token/{path}", json=body, headers=OWN)

    def decide(self, action, name="leeks", target="heap", **more):
        return self.post("decide", action=action, ids=[self.first_ids[name, target]], **more).json

    def outcome(self, name="leeks", target="heap"):
        """The state and the message of a card, or None while it is open."""
        found = self.get("state").json["outcomes"].get(self.first_ids[name, target])
        return found and (found["state"], found["message"])


def accepted(review):
    return [link[:2] for link in review.assistant.feedback.accepted_links(review.assistant.site)]


def test_accept_writes_the_link_and_undo_takes_back_each_step_in_turn_and_says_which(tmp_path):
    review = Review(garden(tmp_path))
    before = {path: path.read_bytes() for path in tmp_path.glob("*.html")}
    review.decide("accept")
    review.decide("accept", "tomatoes", "barrel")
    review.decide("reject", "tomatoes", "heap")
    assert review.outcome() == ("written", "Written in leeks.html.")
    assert LINK in (tmp_path / "leeks.html").read_text()
    assert [review.post("undo").json["message"] for _ in range(4)] == [
        "Took back your rejection of the link from “compost heap” in tomatoes.html to heap.html.",
        "Took out the link from “rain barrel” in tomatoes.html to barrel.html.",
        "Took out the link from “compost heap” in leeks.html to heap.html.",
        "There is nothing to undo in this review.",
    ]
    assert {path: path.read_bytes() for path in tmp_path.glob("*.html")} == before
    assert (review.ids(), accepted(review), review.get("state").json["outcomes"]) == (review.first_ids, [], {})


def test_never_closes_the_phrase_on_every_page(tmp_path):
    review = Review(garden(tmp_path))
    review.decide("never")
    assert review.outcome("tomatoes") == ("rejected", "“compost heap” will not be proposed again.")
    assert review.decide("accept", "tomatoes")["failed"]
    assert LINK not in (tmp_path / "tomatoes.html").read_text()
    assert not {("leeks", "heap"), ("tomatoes", "heap")} & review.ids().keys()
    review.post("undo")
    assert (review.outcome("tomatoes"), review.ids()) == (None, review.first_ids)


def test_a_link_that_was_just_written_cannot_be_rejected(tmp_path):
    review = Review(garden(tmp_path))
    review.decide("accept")
    assert review.decide("reject")["message"] == "That proposal no longer stands. Written in leeks.html."
    assert accepted(review) == [("leeks.html", "heap.html")]


@pytest.mark.parametrize("action", ["accept", "reject", "never"])
def test_a_proposal_that_an_editor_has_overtaken_is_refused(tmp_path, action):
    review, leeks = Review(garden(tmp_path)), tmp_path / "leeks.html"
    leeks.write_text(leeks.read_text().replace("compost heap", LINK))
    assert review.decide(action)["failed"]
    assert review.outcome()[0] == "outdated"
    assert not review.assistant.feedback.fingerprint()


def test_a_written_card_follows_its_file(tmp_path):
    review, leeks = Review(garden(tmp_path)), tmp_path / "leeks.html"
    before = leeks.read_text()
    review.decide("accept")
    leeks.write_text(leeks.read_text().replace("trimmed", "yellow"))
    assert review.outcome()[0] == "written"
    leeks.write_text(before)
    assert review.outcome() == ("accepted", "Accepted, but the link is no longer in leeks.html.")
    review.decide("accept")
    assert (review.outcome()[0], LINK in leeks.read_text()) == ("written", True)


def test_undo_at_the_command_line_opens_the_card_again(tmp_path):
    review = Review(garden(tmp_path))
    review.decide("accept")
    assert run("undo", tmp_path, "--reviewer", "editor").returncode == 0
    assert review.outcome() is None
    assert review.post("undo").json["message"].startswith("No file was changed")


def test_all_proposals_of_a_phrase_are_one_step(tmp_path):
    review = Review(garden(tmp_path))
    ids = [review.first_ids[name, "heap"] for name in ("leeks", "tomatoes")]
    answer = review.post("decide", action="accept", ids=ids).json
    assert answer["message"] == "Wrote the links from “compost heap” in 2 pages to heap.html."
    assert all(LINK in (tmp_path / name).read_text() for name in ("leeks.html", "tomatoes.html"))
    assert review.post("undo").json["reopened"] == ids
    assert not any(LINK in (tmp_path / name).read_text() for name in ("leeks.html", "tomatoes.html"))


def test_other_words_and_another_section_are_written_where_they_were_chosen(tmp_path):
    sentence = "Put the trimmed leaves on the compost heap after each harvest."
    again = "<p>Later that year, gather the trimmed leaves once more and burn them.</p>"
    review = Review(garden(tmp_path, leeks=page("Winter leeks", f"<p>{sentence}</p>\n{again}")))
    choices = review.get(f"choices/{review.first_ids['leeks', 'heap']}").json
    assert [section["title"] for section in choices["sections"]] == ["The whole page", "Turning it"]
    revision = {"words": "trimmed  leaves", "fragment": "turning-it", "near": choices["paragraphs"][1]["start"] + 28}
    assert not review.decide("accept", revision=revision)["failed"]
    text = (tmp_path / "leeks.html").read_text()
    assert sentence in text
    assert 'gather the <a href="heap.html#turning-it">trimmed leaves</a> once' in text
    assert review.outcome()[0] == "written"


@pytest.mark.parametrize(
    ("revision", "why"),
    [
        ({"words": " "}, "Choose the words"),
        ({"words": "rimmed leaves"}, "has the words"),
        ({"words": "Winter leeks"}, "has the words"),
        ({"words": "leaves", "fragment": "nowhere"}, "heap.html has no section #nowhere"),
    ],
)
def test_words_or_sections_that_are_not_there_are_refused(tmp_path, revision, why):
    review = Review(garden(tmp_path))
    assert why in review.decide("accept", revision=revision)["message"]
    assert (review.outcome(), accepted(review)) == (None, [])


def test_a_generators_output_says_at_once_that_nothing_can_be_written(tmp_path):
    for path in garden(tmp_path).glob("*.html"):
        path.write_text(path.read_text().replace("</title>", '</title><meta name=generator content="Hugo">'))
    review = Review(tmp_path)
    notice = re.search("Links cannot be written here.*", review.get().text)[0]
    assert ("built by Hugo" in notice, "when you start `linkcbr review`" in notice) == (True, True)
    review.decide("accept")
    assert (review.outcome()[0], "built by Hugo" in review.outcome()[1]) == ("accepted", True)
    assert (LINK in (tmp_path / "leeks.html").read_text(), accepted(review)) == (False, [("leeks.html", "heap.html")])
    again = Review(tmp_path)
    assert list(again.ids())[-1] == ("leeks", "heap")
    assert ">accepted earlier<" in again.get().text
    review.post("undo")
    assert accepted(review) == []


def test_a_deleted_file_is_explained_in_plain_words(tmp_path):
    review = Review(garden(tmp_path))
    review.decide("accept")
    (tmp_path / "leeks.html").unlink()
    assert review.outcome() == ("outdated", "leeks.html is no longer a page of this site.")
    assert not re.search("Errno|Leeks.html", review.post("undo").json["message"])


def test_a_decision_at_the_command_line_reaches_the_page(tmp_path):
    review = Review(garden(tmp_path))
    run_json("reject", tmp_path, "--id", review.ids()["leeks", "heap"])
    assert ("leeks", "heap") not in review.ids()


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("other", OWN),
        ("tökén", OWN),
        ("token", {"Host": "example.test:8123", "Origin": "http://example.test:8123"}),
        ("token", OWN | {"Origin": "http://example.test"}),
        ("token", OWN | {"Origin": "http://127.0.0.1:8124"}),
        ("token", OWN | {"Origin": "null"}),
    ],
)
def test_only_the_page_itself_is_answered(tmp_path, token, headers):
    review = Review(garden(tmp_path))
    decision = {"action": "accept", "ids": [review.ids()["leeks", "heap"]]}
    assert review.client.get(f"/{token}/", headers=headers).status_code == 403
    assert review.client.post(f"/{token}/decide", json=decision, headers=headers).status_code == 403
    assert accepted(review) == []


def test_a_decision_needs_an_origin_and_the_id_of_a_proposal(tmp_path):
    review = Review(garden(tmp_path))
    assert review.client.post("/token/undo", headers={"Host": OWN["Host"]}).status_code == 403
    assert review.post("decide", action="accept", ids=["leeks.html"]).json["failed"]
    assert review.post("decide", action="accept", ids=[]).status_code == 400
    assert review.post("decide", action="accept", path="leeks.html").status_code == 400
    assert review.client.get("/token/leeks.html", headers=OWN).status_code == 404


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("review", garden(tmp_path), "--port", taken.getsockname()[1])
    assert (done.returncode, "choose another --port" in done.stderr) == (2, True)


def test_a_mend_whose_link_has_changed_since_is_refused(tmp_path):
    notes = (
        garden(tmp_path, notes=page("Notes", '<p>Fill the <a href="barel.html">rain barrel</a>.</p>')) / "notes.html"
    )
    review = Review(tmp_path)
    choice = review.assistant.mends()[0].choices[0]
    notes.write_text(edited := notes.read_text().replace("barel.html", "heap.html"))
    answer = review.post("decide", action="mend", ids=[choice.id]).json
    assert (answer["failed"], "`linkcbr mend`" in answer["message"], notes.read_text()) == (True, False, edited)
    assert review.post("decide", action="mend", ids=[review.first_ids["leeks", "heap"]]).json["failed"]
