"""The review server: whom it answers, and what each decision does."""

import re
import socket

import pytest
from support.audited import garden, page
from support.sites import run, run_json

from linkcbr.assistant import Assistant
from linkcbr.ui.review.desk import Desk
from linkcbr.ui.review.server import review_app

OWN = {"Host": "127.0.0.1:8123", "Origin": "http://127.0.0.1:8123"}


class Review:
    def __init__(self, site):
        self.assistant = Assistant(site, reviewer="editor")
        self.client = review_app(Desk(self.assistant), 8123, "token").test_client()
        self.ids()

    def ids(self):
        """By page and target."""
        html = self.client.get("/token/", headers=OWN).text
        found = re.findall(r'data-id="(\w+)"[^>]* data-page="(\w+).html" data-target="(\w+).html"', html)
        return {(name, target): key for key, name, target in found}

    def post(self, path, /, **body):
        return self.client.post(f"/token/{path}", json=body, headers=OWN)

    def decide(self, action, name="leeks", target="heap"):
        return self.post("decide", action=action, id=self.ids()[name, target]).json


def accepted(review):
    return [link[:2] for link in review.assistant.feedback.accepted_links(review.assistant.site)]


def test_accept_writes_the_link_and_undo_takes_back_each_step_in_turn(tmp_path):
    review = Review(garden(tmp_path))
    before, offered = {path: path.read_bytes() for path in tmp_path.glob("*.html")}, review.ids()
    assert review.decide("accept")["state"] == review.decide("accept", "tomatoes", "barrel")["state"] == "written"
    assert review.decide("reject", "tomatoes", "heap")["state"] == "rejected"
    assert '<a href="heap.html">compost heap</a>' in (tmp_path / "leeks.html").read_text()
    assert [review.post("undo").status_code for _ in range(4)] == [200, 200, 200, 409]
    assert {path: path.read_bytes() for path in tmp_path.glob("*.html")} == before
    assert (review.ids(), accepted(review)) == (offered, [])


def test_never_removes_the_phrase_from_every_page(tmp_path):
    review = Review(garden(tmp_path))
    review.decide("never")
    assert not {("leeks", "heap"), ("tomatoes", "heap")} & review.ids().keys()
    review.post("undo")
    assert ("tomatoes", "heap") in review.ids()


def test_undo_leaves_a_file_that_was_edited_since(tmp_path):
    review, leeks = Review(garden(tmp_path)), tmp_path / "leeks.html"
    review.decide("accept")
    leeks.write_text(edited := leeks.read_text().replace("trimmed", "yellow"))
    assert "edited since" in review.post("undo").json["error"]
    assert leeks.read_text() == edited


def test_on_a_generators_output_accept_is_recorded_and_says_why_nothing_is_written(tmp_path):
    built = page(
        "Leeks", "<p>Put the leaves on the compost heap each week.</p>", '<meta name=generator content="Hugo">'
    )
    review = Review(garden(tmp_path, leeks=built))
    outcome = review.decide("accept")
    assert (outcome["state"], "built by Hugo" in outcome["message"]) == ("accepted", True)
    assert ((tmp_path / "leeks.html").read_text(), accepted(review)) == (built, [("leeks.html", "heap.html")])
    again = Review(tmp_path)
    assert list(again.ids())[-1] == ("leeks", "heap")
    assert ">accepted earlier<" in again.client.get("/token/", headers=OWN).text
    review.post("undo")
    assert accepted(review) == []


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
    decision = {"action": "accept", "id": review.ids()["leeks", "heap"]}
    assert review.client.get(f"/{token}/", headers=headers).status_code == 403
    assert review.client.post(f"/{token}/decide", json=decision, headers=headers).status_code == 403
    assert accepted(review) == []


def test_a_decision_needs_an_origin_and_the_id_of_a_proposal(tmp_path):
    review = Review(garden(tmp_path))
    assert review.client.post("/token/undo", headers={"Host": OWN["Host"]}).status_code == 403
    assert review.post("decide", action="accept", id="leeks.html").status_code == 409
    assert review.post("decide", action="accept", path="leeks.html").status_code == 400
    assert review.client.get("/token/leeks.html", headers=OWN).status_code == 404


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("review", garden(tmp_path), "--port", taken.getsockname()[1])
    assert (done.returncode, "choose another --port" in done.stderr) == (2, True)
