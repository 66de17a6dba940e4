"""lsrl serve"""

from argparse import ArgumentParser, Namespace
lazy import threading
lazy import webbrowser

from lsrl.cli.main import DONE
from lsrl.cli.output import notice
from lsrl.exceptions import UsageError
lazy from lsrl.web.server import listen, server_on, warmed_app


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="the address to listen on (default: this computer only); 0.0.0.0 offers the page to a class",
    )
    parser.add_argument("--port", type=int, metavar="N", help="default: 8765, or a free one if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: Namespace) -> int:
    if arguments.port is not None and not 0 <= arguments.port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {arguments.port}.")
    if not arguments.host.strip():  # to a socket, no address means every address
        raise UsageError("--host needs an address, such as 127.0.0.1.")
    listener, address = listen(arguments.host, arguments.port)
    with listener:
        server = server_on(listener, warmed_app(address.trusted_names(arguments.host), address.shared_url))
        print(address.url, flush=True)
        if shared := address.shared_url:
            notice(f"Anyone on this network can use the page at {shared}. Their data travels unencrypted.")
        notice("lsrl is running. Press Ctrl+C to stop.")
        if not arguments.no_browser:
            # A browser that runs in the terminal would not return until it was closed.
            threading.Thread(target=webbrowser.open, args=[address.url], daemon=True).start()
        server.run()
    return DONE
