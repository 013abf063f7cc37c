"""A small site with one of each finding, and a running review of it."""

import contextlib
import functools
import http.server
import subprocess
import sys
import threading

from support.sites import html_page, run, write_files

MENU = '<nav><a href="index.html">Home</a> <a href="contact.html">Contact</a></nav>'


def page(title, body, head=""):
    return html_page(title, body, head).replace("<main>", MENU + "<main>")


def garden(folder, **more):
    """Two pages mention the compost heap and the rain barrel without linking to them, as the others do."""
    heap, barrel = '<a href="heap.html">compost heap</a>', '<a href="barrel.html">rain barrel</a>'
    files = {
        "index.html": page(
            "The garden",
            f"<p>Every plot in the garden shares one {heap}, and water for the beds comes from the {barrel}.</p>\n"
            '<p>This year we are growing <a href="beans.html">runner beans</a>, a few <a href="leeks.html">winter '
            'leeks</a> and far too many <a href="tomatoes.html">bush tomatoes</a> along the wall.</p>',
        ),
        "heap.html": page(
            "Compost heap",
            f'<h2 id="turning-it">Turning it</h2><p>Turn it monthly, and damp it from the {barrel} when it is dry.</p>',
        ),
        "barrel.html": page("Rain barrel", f"<p>It fills from the shed roof, and stands just behind the {heap}.</p>"),
        "beans.html": page(
            "Runner beans", f"<p>Dig in plenty from the {heap} before sowing, and water well from the {barrel}.</p>"
        ),
        "leeks.html": page("Winter leeks", "<p>Put the trimmed leaves on the compost heap after each harvest.</p>"),
        "tomatoes.html": page(
            "Bush tomatoes",
            "<p>Give them soft water from the rain barrel on every warm evening.</p>\n"
            "<p>Blighted stems must never go on the compost heap, since the spores live on.</p>",
        ),
        "contact.html": page("Contact", "<p>Leave a note in the box by the gate, and someone will answer it.</p>"),
    }
    return write_files(folder, files | {f"{name}.html": text for name, text in more.items()})


def neglected_garden(folder):
    notes = """<p>Read how to <a href="heap.html#turning_it">turn it over</a> before the first frost comes.</p>
<p>There is more about the <a href="barel.html">old water butt</a> on its own page.</p>
<p>The plan for the <a href="pond.html">new pond</a> is still being drawn up by the committee.</p>
<p>Everyone is welcome at the <a href="fair.html">spring fair</a> on the green.</p>
<p>Members may borrow from the <a href="butt.html">water store</a> at any time of day.</p>
<p>The sowing dates are given <a href="beans.html">here</a> for those who want them.</p>
<p>Take what you need from the <a href="leeks.html">compost heap</a> and leave the rest.</p>"""
    garden(
        folder,
        notes=page("Notes", notes),
        pond=page("Pond", "<p>Nothing has been dug yet.</p>", '<meta name="status" content="draft">'),
        fair=page("Fair", "<p>Stalls open at ten.</p>", '<meta name="expires" content="2001-05-01">'),
        butt='<meta http-equiv="refresh" content="0; url=barrel.html">',
    )
    return folder


@contextlib.contextmanager
def reviewing(*arguments):
    """Run the real command, and give the address that it prints."""
    command = [sys.executable, "-m", "linkcbr", "review", *map(str, arguments), "--reviewer", "editor"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextlib.contextmanager
def serving(folder):
    """Serve the folder on loopback, and give its address."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def report_of(site, *options):
    """The file:// address of the site's report, which is written beside it."""
    report = site.parent / "report.html"
    assert run("audit", site.name, "-o", report, *options, cwd=site.parent).returncode == 0
    return report.as_uri()
