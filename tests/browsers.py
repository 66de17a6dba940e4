"""One server, and Chromium. A test also fails on a console error, or on a request to another host."""

import shutil
import subprocess
import sys

import pytest
from browsing import require
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def url():
    command = [sys.executable, "-m", "lsrl", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


# Not for the session: Playwright holds the thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "chromium")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield started
        started.close()


@pytest.fixture
def page(browser, url, request):
    options = getattr(request, "param", {"viewport": {"width": 1280, "height": 1000}})
    with browser.new_context(base_url=url, **options) as context:
        page, faults = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto("/")
        yield page
    assert faults == []
