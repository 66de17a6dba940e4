"""The addresses that the page answers."""

import re
from collections.abc import Collection
from contextlib import ExitStack
from urllib.parse import quote

from flask import Flask, Response, abort, current_app, jsonify, request
from werkzeug.exceptions import HTTPException

from lsrl.api.practising import Practice
from lsrl.exceptions import LsrlError
from lsrl.web import limits
from lsrl.web.board import appraise
from lsrl.web.controls import PAGE
from lsrl.web.downloads import Download, download_of
from lsrl.web.form import FieldError, Form, Upload
from lsrl.web.handing_in import assignment_in
from lsrl.web.safety import LOOPBACK_NAMES, PRINTING, guard
from lsrl.web.views import HAND_IN, VIEWS, environment, page_of, rendered

_STATIC_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_MESSAGES = {
    404: "There is no such page.",
    413: limits.TOO_LARGE,
    500: "lsrl could not finish this. The fault is its own, and the terminal that runs it has the details.",
}


def create_app(names: Collection[str] | None = LOOPBACK_NAMES, shared: str | None = None) -> Flask:
    """`names` are the host names to answer to; None stands for any. `shared` is the address for a class."""
    app = Flask("lsrl.web")
    app.config["SHARED_ADDRESS"] = shared
    guard(app, names)
    for path in (*VIEWS, HAND_IN):
        app.add_url_rule(path, view_func=_view, methods=["GET", "POST"])
    app.add_url_rule("/practise/<any(worksheet, key):part>", view_func=_to_print)
    app.add_url_rule("/fit/line", view_func=_line, methods=["POST"])
    app.add_url_rule("/report.css", view_func=_report_styles)
    app.register_error_handler(HTTPException, _refusal)
    app.after_request(_with_its_own_type)
    return app


def _view() -> Response:
    """A download is asked of the view itself, so that where there is none to give, the view says why."""
    with ExitStack() as files:
        page = page_of(request.path, _form(), files)
        shared = current_app.config["SHARED_ADDRESS"]
        # A teacher's own browser may call the server by a name that means nothing to the class.
        is_local = re.sub(r":\d+$", "", request.host).lower() in LOOPBACK_NAMES
        page.origin = shared if shared and is_local else request.host_url
        page.is_private = not shared
        download = download_of(page)
        return _attachment(download) if download else Response(rendered(page))


def _attachment(download: Download) -> Response:
    plain = download.name.encode("ascii", "replace").decode().replace("?", "_")
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(download.name)}"
    return Response(
        download.content, mimetype=download.mimetype, headers={"Content-Disposition": disposition}
    )


def _to_print(part: str) -> Response:
    try:
        assignment = assignment_in(Form.of(request.args, {}))
        made = Practice(assignment.recipe, assignment.seeds)
    except (FieldError, LsrlError) as error:
        abort(400, str(error))
    return Response(made.html(key=part == "key"), headers=PRINTING)


def _with_its_own_type(response: Response) -> Response:
    """Werkzeug asks the system, and the Windows registry may call a script plain text, which stops it."""
    if request.endpoint == "static" and response.status_code == 200:
        response.mimetype = _STATIC_TYPES[request.path.rpartition(".")[2].lower()]
    return response


def _line() -> Response:
    try:
        return jsonify(appraise(request.get_json(silent=True)))
    except LsrlError as error:  # as when every point is dragged to one x
        return jsonify(error=PAGE(error.message))


def _report_styles() -> Response:
    return Response(environment().get_template("report.css").render(), mimetype="text/css")


def _refusal(error: HTTPException) -> Response:
    message = _MESSAGES.get(error.code or 500, error.description)
    return Response(message, error.code, mimetype="text/plain")


def _form() -> Form:
    if request.method != "POST":
        return Form({"link": request.query_string.decode(errors="replace")})
    # The name only labels the data in sentences.
    uploads = {
        field: [
            Upload(re.split(r"[\\/]", each.filename)[-1][:80], each.read()) for each in sent if each.filename
        ]
        for field, sent in request.files.lists()
    }
    return Form.of(request.form, uploads)
