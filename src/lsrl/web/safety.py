"""What every request must pass, and what every response carries."""

import re
from collections.abc import Collection

from flask import Flask, Response, abort, request

from lsrl.web import limits

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "[::1]"})
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# A page to print stands alone: it brings its own styles, and has no script.
PRINTING = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
    )
}


def guard(app: Flask, names: Collection[str] | None) -> None:
    """`names` are those that the server answers to; None stands for any."""
    app.config.update(
        MAX_CONTENT_LENGTH=limits.REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.REQUEST_BYTES,
        MAX_FORM_PARTS=limits.FORM_FIELDS,
    )

    @app.before_request
    def vet() -> None:
        # A web site can point a name of its own at 127.0.0.1, but the browser still sends that name.
        name = re.sub(r":\d+$", "", request.headers.get("Host", "")).lower()
        if names is not None and name not in names:
            abort(400, "This server answers only to localhost. To offer it to others, start it with --host.")
        if request.method == "POST" and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            abort(403, "This server takes forms only from its own page.")
        if (request.content_length or 0) > limits.REQUEST_BYTES:
            abort(413)

    @app.after_request
    def seal(response: Response) -> Response:
        for name, value in (HEADERS | {"Cache-Control": "no-store"}).items():
            response.headers.setdefault(name, value)
        return response
