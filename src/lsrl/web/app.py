"""The addresses that the page answers."""

import re
from collections.abc import Collection
from contextlib import ExitStack

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from lsrl.exceptions import LsrlError
from lsrl.report import html
from lsrl.teach.worksheets.page import worksheet_page
from lsrl.teach.worksheets.sheets import sheet_of
from lsrl.web import limits
from lsrl.web.board import appraise
from lsrl.web.controls import PAGE
from lsrl.web.form import FieldError, Form, Upload
from lsrl.web.practise import worksheet_of
from lsrl.web.questions import as_csv
from lsrl.web.safety import LOOPBACK_NAMES, PRINTING, guard
from lsrl.web.typed import whole_number_of
from lsrl.web.views import VIEWS, Page, environment, page_of, rendered

_STATIC_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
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
        return _download(page) or Response(rendered(page))


def _download(page: Page) -> Response | None:
    results, practice, form = page.results, page.practice, page.form
    if form.action == "download report" and results:
        return _attachment("lsrl-report.html", html.page(results.report).encode(), "text/html")
    if form.action == "download scores" and results and results.scores is not None:
        try:
            return _attachment("lsrl-predictions.csv", as_csv(results.scores), "text/csv")
        except LsrlError as error:
            form.note(FieldError("new_rows", error))
    if form.action == "download answers" and practice:
        if form["student"]:
            return _attachment(f"answers-{practice.seed}.csv", as_csv(practice.answers(form)), "text/csv")
        form.note(
            FieldError("student", "Type your name, so that your teacher knows whose answers these are.")
        )
    return None


def _attachment(name: str, content: bytes, mimetype: str) -> Response:
    return Response(
        content, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


def _to_print(part: str) -> Response:
    form = Form.of(request.args, {})
    try:
        if (seed := whole_number_of(form, "seed")) is None:
            abort(400, "The link needs the number of a worksheet.")
        sheet = sheet_of(worksheet_of(form, seed), key=part == "key")
    except FieldError as error:
        abort(400, str(error))
    return Response(worksheet_page([sheet]), headers=PRINTING)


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
        field: Upload(re.split(r"[\\/]", sent.filename)[-1][:80], sent.read())
        for field, sent in request.files.items()
        if sent.filename
    }
    return Form.of(request.form, uploads)
