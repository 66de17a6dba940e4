"""The addresses that the page answers."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import ExitStack

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from lsrl.errors import LsrlError
from lsrl.report import html
from lsrl.web import limits
from lsrl.web.board import appraise
from lsrl.web.form import Form, Upload
from lsrl.web.safety import LOOPBACK_NAMES, guard
from lsrl.web.views import VIEWS, environment, page_of, rendered

_MESSAGES = {
    404: "There is no such page.",
    413: limits.TOO_LARGE,
    500: "lsrl could not finish this. The fault is its own, and the terminal that runs it has the details.",
}


def create_app(names: Collection[str] | None = LOOPBACK_NAMES) -> Flask:
    """`names` are the host names to answer to; None stands for any."""
    app = Flask("lsrl.web")
    guard(app, names)
    for path in VIEWS:
        app.add_url_rule(path, view_func=_view, methods=["GET", "POST"])
    app.add_url_rule("/report", view_func=_report, methods=["POST"])
    app.add_url_rule("/fit/line", view_func=_line, methods=["POST"])
    app.add_url_rule("/report.css", view_func=_report_styles)
    app.register_error_handler(HTTPException, _refusal)
    return app


def _view() -> str:
    with ExitStack() as files:
        return rendered(page_of(request.path, _form(), files))


def _report() -> Response:
    with ExitStack() as files:
        page = page_of("/", _form(), files)
        if page.results is None:
            return Response(rendered(page))
        saved = {"Content-Disposition": 'attachment; filename="lsrl-report.html"'}
        return Response(html.page(page.results.report), headers=saved)


def _line() -> Response:
    try:
        return jsonify(appraise(request.get_json(silent=True)))
    except LsrlError as error:  # as when every point is dragged to one x
        return jsonify(error=str(error))


def _report_styles() -> Response:
    return Response(environment().get_template("report.css").render(), mimetype="text/css")


def _refusal(error: HTTPException) -> Response:
    message = _MESSAGES.get(error.code or 500, error.description)
    return Response(message, error.code, mimetype="text/plain")


def _form() -> Form:
    if request.method != "POST":
        return Form.of(request.args)
    sent = request.files.get("file")
    if not sent or not sent.filename:
        return Form.of(request.form)
    # The name only labels the data in sentences.
    return Form.of(request.form, Upload(re.split(r"[\\/]", sent.filename)[-1][:80], sent.read()))
