"""Drives Firefox by Marionette, its own protocol. Playwright needs a build of its own, which this is not."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

_PATIENCE = 60


def until(condition):
    """Its first true value."""
    deadline = time.monotonic() + _PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "Firefox did not get there in time"
        time.sleep(0.03)
    return value


class Firefox:
    def __init__(self, stream, downloads):
        self._stream, self.downloads = stream, downloads
        self._receive()  # the greeting
        self.command("NewSession")

    def command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, reply = self._receive()
        assert not error, error
        return reply.get("value", reply) if reply else None

    def run(self, expression):
        return self.command("ExecuteScript", script=f"return {expression}", args=[])

    def settle(self):
        until(
            lambda: self.run("document.readyState === 'complete' && !document.querySelector('[aria-busy]')")
        )

    def text(self, selector):
        self.settle()
        found = f"document.querySelector({json.dumps(selector)})"
        return self.run(f"{found}?.value ?? {found}?.textContent ?? ''")

    def click(self, selector):
        self.command("ElementClick", id=self._find(selector))
        self.settle()

    def type(self, selector, text):
        self.command("ElementClear", id=(element := self._find(selector)))
        self.settle()
        self.command("ElementSendKeys", id=element, text=text)

    def _find(self, selector):
        self.settle()
        (element,) = self.command("FindElement", using="css selector", value=selector).values()
        return element

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def started(program, folder):
    (downloads := folder / "downloads").mkdir()
    preferences = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        # It has no business beyond this computer.
        "network.dns.disabled": True,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
    }
    (folder / "user.js").write_text(
        "".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()
        )
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            note = folder / "MarionetteActivePort"
            port = int(until(lambda: note.exists() and note.read_text()))
            with (
                socket.create_connection(("127.0.0.1", port), _PATIENCE) as link,
                link.makefile("rwb") as stream,
            ):
                yield Firefox(stream, downloads)
        finally:
            process.terminate()
