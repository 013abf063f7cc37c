"""The review page's server. It can write to the site's sources, so it answers only the page that it served itself."""

import logging
import secrets
import socket
import threading

import msgspec
from flask import Flask, Response, abort, request
from waitress.server import create_server

from linkcbr.errors import LinkcbrError
from linkcbr.ui.review.desk import Action, Desk

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 4096
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page carries the rest, but this works only as a header
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Decision(msgspec.Struct, forbid_unknown_fields=True):
    action: Action
    id: str


class ReviewServer:
    def __init__(self, desk: Desk, port: int) -> None:
        try:
            listening = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise LinkcbrError(f"cannot listen on port {port} ({error.strerror}); choose another --port.") from None
        port, token = listening.getsockname()[1], secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{port}/{token}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests wait their turn by design
        app = review_app(desk, port, token)
        self._server = create_server(app, sockets=[listening], max_request_body_size=MAX_REQUEST_BYTES)

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


def review_app(desk: Desk, port: int, token: str) -> Flask:
    app, turn = Flask(__name__, static_folder=None), threading.Lock()
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.before_request
    def admit() -> None:
        """The Host keeps out a name that was rebound to loopback, the Origin other pages, the token other users."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_own_page = origin == f"http://{host}" or (origin is None and request.method in ("GET", "HEAD"))
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(errors="replace"), token.encode())
        if not (host in hosts and is_own_page and has_token):
            abort(403, "Open the address that `linkcbr review` printed. It is a new one for each run.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(LinkcbrError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> Response:
        return _json({"error": str(error)}, 409)

    @app.get(f"/{token}/")
    def page() -> bytes:
        with turn:
            return desk.page().encode(errors="replace")

    @app.get(f"/{token}/version")
    def version() -> Response:
        with turn:
            return _json({"version": str(desk.version())})

    @app.post(f"/{token}/decide")
    def decide() -> Response:
        try:
            decision = msgspec.json.decode(request.get_data(), type=_Decision)
        except (msgspec.DecodeError, UnicodeError) as error:
            return _json({"error": f"send an action and an id: {error}."}, 400)
        with turn:
            return _json(desk.decide(decision.action, decision.id))

    @app.post(f"/{token}/undo")
    def undo() -> Response:
        with turn:
            return _json(desk.undo())

    return app


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")
