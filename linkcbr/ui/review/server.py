"""The server behind a review. It can write to the site's sources, so it answers only the page that it was made for."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import msgspec
from flask import Flask, Response, abort, request
from waitress.server import create_server

from linkcbr.errors import LinkcbrError
from linkcbr.ui.review.desk import Desk, Request
from linkcbr.ui.review.messages import sentence

if TYPE_CHECKING:
    from linkcbr.ui.review.live_report import LiveReport

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 65_536  # the ids of 4,000 proposals
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page carries the rest, but this works only as a header
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ReviewServer:
    """`make_app` is given the port and the token."""

    def __init__(self, make_app: Callable[[int, str], Flask], port: int = 0) -> None:
        try:
            listening = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise LinkcbrError(f"cannot listen on port {port} ({error.strerror}); choose another --port.") from None
        port, token = listening.getsockname()[1], secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{port}/{token}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests wait their turn by design
        app = make_app(port, token)
        self._server = create_server(app, sockets=[listening], max_request_body_size=MAX_REQUEST_BYTES)

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


def review_app(desk: Desk, report: "LiveReport", port: int, token: str) -> Flask:
    """The review page, and the desk behind it."""
    turn = threading.Lock()
    app = desk_app(desk, turn, local_origins(port), port, token)

    @app.get(f"/{token}/")
    def page() -> bytes:
        with turn:
            return report.page().encode(errors="replace")

    @app.get(f"/{token}/state")
    def state() -> Response:
        with turn:
            return _json({"version": report.version(), "seconds": report.seconds, "outcomes": desk.outcomes()})

    @app.get(f"/{token}/choices/<proposal_id>")
    def choices(proposal_id: str) -> Response:
        with turn:
            return _json(desk.choices(proposal_id))

    return app


def desk_app(
    desk: Desk, turn: AbstractContextManager[object], origins: Collection[str], port: int, token: str
) -> Flask:
    """Takes decisions from pages of these `origins`. It holds `turn` while it uses the desk."""
    app = Flask(__name__, static_folder=None)

    @app.before_request
    def admit() -> None:
        """The Host keeps out a name that was rebound to loopback, the Origin other pages, the token other users."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_own_page = origin in origins or (origin is None and request.method in ("GET", "HEAD"))
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(errors="replace"), token.encode())
        if not (f"http://{host}" in local_origins(port) and is_own_page and has_token):
            abort(403, "Open the address that `linkcbr review` printed. It is a new one for each run.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.origin in origins:
            response.access_control_allow_origin = request.origin
        return response

    @app.errorhandler(LinkcbrError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> Response:
        return _json({"error": sentence(error)}, 409)

    @app.get(f"/{token}/latest")
    def latest() -> Response:
        with turn:
            return _json(desk.latest())

    @app.post(f"/{token}/decide")
    def decide() -> Response:
        try:
            decision = msgspec.json.decode(request.get_data(), type=Request)
        except (msgspec.DecodeError, UnicodeError) as error:
            return _json({"error": f"Send an action and ids: {error}."}, 400)
        with turn:
            return _json(desk.decide(decision))

    @app.post(f"/{token}/undo")
    def undo() -> Response:
        with turn:
            return _json(desk.undo())

    return app


def local_origins(port: int) -> set[str]:
    return {f"http://{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost", "[::1]")}


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")
