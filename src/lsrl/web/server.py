"""Runs the page on Waitress."""

import ipaddress
import logging
import socket
from dataclasses import dataclass
from typing import Any

from flask import Flask
from waitress.server import create_server

from lsrl.exceptions import LsrlError
from lsrl.web import limits
from lsrl.web.app import create_app
from lsrl.web.safety import LOOPBACK_NAMES

USUAL_PORT = 8765
_THREADS = 16
# A browser holds up to six, so this is a large class.
_CONNECTIONS = 400


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    """As a number."""
    port: int

    @property
    def is_private(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback

    @property
    def is_everywhere(self) -> bool:
        return ipaddress.ip_address(self.host).is_unspecified

    @property
    def name(self) -> str:
        """As this computer's own browser writes it."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"[{host}]" if ":" in host else host

    @property
    def url(self) -> str:
        return f"http://{self.name}:{self.port}/"

    @property
    def shared_url(self) -> str | None:
        """As others on the network would write it."""
        if self.is_private:
            return None
        return f"http://{socket.gethostname()}:{self.port}/" if self.is_everywhere else self.url

    def trusted_names(self, asked: str) -> frozenset[str] | None:
        """On a network the server cannot know what others call it."""
        return LOOPBACK_NAMES | {self.name, asked.lower()} if self.is_private else None


def listen(host: str, port: int | None) -> tuple[socket.socket, Address]:
    """With no port, the usual one if it is free, and otherwise any."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError, ValueError) as error:
        if port is None:
            return listen(host, 0)
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise LsrlError(
            f"Cannot listen on {host}, port {port}: {reason}. Try another --host or --port."
        ) from None
    return listener, Address(*listener.getsockname()[:2])


def server_on(listener: socket.socket, app: Flask) -> Any:
    # A class that clicks at once makes a queue, which is no cause for a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        # Waitress stores a whole body before the app sees it, so the limit has to be here as well.
        max_request_body_size=limits.REQUEST_BYTES + 1,
        ident="lsrl",
    )


def warmed_app(names: frozenset[str] | None, shared: str | None) -> Flask:
    """One analysis loads what the library imports on demand, so that the first user does not wait for it."""
    app = create_app(names, shared)
    app.test_client().get("/?source=example&example=students&predict=9")
    return app
