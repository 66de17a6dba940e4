"""What makes the page safe to leave running, and to offer to a class."""

import gc
import gzip
import io
import mimetypes
import socket
import subprocess
import sys
import tempfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import openpyxl
import polars as pl
import pytest

from lsrl.web import limits
from lsrl.web.app import create_app
from lsrl.web.server import Address, listen, server_on

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
CLIENT = create_app().test_client()


@pytest.fixture(scope="module")
def port():
    command = [sys.executable, "-m", "lsrl", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            yield address.port
        finally:
            server.terminate()


def fetch(port, method="GET", path="/", body=None, headers=FORM):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def upload(content, name="data.csv"):
    return CLIENT.post("/", data={"source": "file", "file": (io.BytesIO(content), name)}).text


def test_thirty_clients_at_once_each_get_their_own_answer(port):
    def client(slope):
        table = "a,b\n" + "".join(f"{x},{1 + slope * x}\n" for x in range(30))
        status, page = fetch(port, "POST", body=urlencode({"text": table}))
        return status, f"predicted b = 1 + {slope} × a" in page

    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(client, range(2, 32))) == [(200, True)] * 30


def test_a_body_past_the_limit_is_refused_before_it_is_sent(port):
    assert fetch(port, "POST", headers={"Content-Length": str(limits.REQUEST_BYTES + 1)})[0] == 413


def test_a_slow_request_does_not_stall_the_others():
    app, started, released = create_app(), threading.Event(), threading.Event()

    @app.get("/slow")
    def slow():
        started.set()
        return str(released.wait(30))

    listener, address = listen("127.0.0.1", 0)
    server = server_on(listener, app)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(server.run)
        try:
            waiting = pool.submit(fetch, address.port, path="/slow")
            assert started.wait(30)
            assert "1.639" in fetch(address.port, path="/?example=students")[1]
            released.set()
            assert waiting.result() == (200, "True")
        finally:
            released.set()
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(server.close)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:80", 200), ("[::1]:8765", 200), ("lsrl.invalid", 400), ("localhost.invalid", 400)],
)
def test_on_loopback_only_its_own_names_are_answered(host, status):
    assert CLIENT.get("/", headers={"Host": host}).status_code == status


def test_on_a_network_any_name_is_answered():
    names = Address("0.0.0.0", 8765).trusted_names("0.0.0.0")
    assert create_app(names).test_client().get("/", headers={"Host": "lsrl.invalid"}).status_code == 200


def test_a_form_from_another_site_is_refused():
    assert CLIENT.post("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


@pytest.mark.parametrize("path", ["/", "/fit", "/practise", "/report.css", "/static/page.js", "/absent"])
def test_every_response_has_a_strict_policy_and_no_cookie(path):
    with CLIENT.get(path) as response:
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert "Set-Cookie" not in response.headers


@pytest.mark.parametrize("field", ["text", "example", "file", "sheet", "data"])
@pytest.mark.parametrize("source", ["paste", "example", "file"])
def test_a_path_in_a_request_is_never_opened(tmp_path, source, field):
    path = tmp_path / "private.csv"
    path.write_text("salary,bonus\n1,2\n2,4\n3,7\n")
    for named in (str(path), str(path.with_suffix("")), str(tmp_path / "*.csv")):
        response = CLIENT.post("/", data={"source": source, field: named})
        assert response.status_code == 200
        assert "salary" not in response.text


@pytest.mark.parametrize("content", [b"a,b\n1,2\n2,4\n3,7\n", b"a,b\n1,2\n1,4\n", b"PK\x03\x04", b"\0\1\2"])
def test_no_copy_of_an_upload_outlives_its_request(tmp_path, monkeypatch, content):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    gc.disable()
    try:
        upload(content)
        assert list(tmp_path.iterdir()) == []
    finally:
        gc.enable()


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", content)
    return stream.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zipped, lambda content: gzip.compress(zipped(content))])
def test_an_upload_may_unpack_only_so_far(monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1 << 20)
    assert "unpacks to more than the limit of 1 MB" in upload(pack(b"1,2\n" * 300_000))


def test_a_stray_cell_cannot_make_a_small_workbook_vast():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ALL5000"] = 1  # column 1,000
    book.save(stream)
    assert "the limit is 4,000,000 cells" in upload(stream.getvalue())


def test_uploads_that_cannot_be_measured_or_are_too_large_are_refused():
    stream = io.BytesIO()
    pl.DataFrame({"a": [1, 2], "b": [2, 4]}).write_ipc(stream)
    assert "does not read Arrow" in upload(stream.getvalue())
    assert "compressed twice" in upload(gzip.compress(gzip.compress(b"1,2\n")))
    assert "cut short or damaged" in upload(gzip.compress(b"1,2\n" * 100)[:-9])
    assert 'role="alert">The page takes up to 10 MB' in upload(b"1" * (limits.UPLOAD_BYTES + 1))


def parquet(frame, **options):
    frame.write_parquet(stream := io.BytesIO(), **options)
    return stream.getvalue()


@pytest.mark.parametrize("use_pyarrow", [False, True])
def test_parquet_is_read_unless_it_would_unpack_too_far(use_pyarrow, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1 << 20)
    monkeypatch.setattr(limits, "SHEET_CELLS", 10_000)
    small = pl.DataFrame({"a": [1, 2, 3], "b": [3, 5, 7]})
    assert "predicted b = 1 + 2 × a" in upload(content := parquet(small, use_pyarrow=use_pyarrow))
    for frame, words in (
        (pl.concat([small] * 2000), "limit of 10,000 cells"),
        (small.with_columns(note=pl.lit("x" * 2**21)), "limit of 1 MB"),
        (pl.concat([small] * 500).with_columns(note=pl.lit("x" * 1000)), "limit of 1 MB"),
    ):
        assert words in upload(parquet(frame, use_pyarrow=use_pyarrow))
    assert "cut short or damaged" in upload(content[:-40])


def test_a_script_has_its_own_type_whatever_the_system_says(monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    for path, kind in (("page.js", "text/javascript"), ("page.css", "text/css")):
        with CLIENT.get(f"/static/{path}") as response:
            assert response.mimetype == kind


def test_a_port_that_is_taken_or_impossible_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("serve", "--port", taken.getsockname()[1], "--no-browser")
    assert (ran.status, "Try another --host or --port" in ran.err) == (1, True)
    assert cli("serve", "--port", 70000).status == 2
