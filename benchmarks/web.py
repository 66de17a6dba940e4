"""python benchmarks/web.py: the page against a cold `lsrl fit --report`, and under 30 clients at once."""

import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np

ROWS, CLIENTS, ROUNDS = 30, 30, 5
LSRL = [sys.executable, "-m", "lsrl"]
OPENER = build_opener(ProxyHandler({}))


def table(seed):
    """Its text, and its slope according to NumPy. Each seed has a slope of its own."""
    generator = np.random.default_rng(seed)
    x = generator.uniform(0, 10, ROWS).round(1)
    y = (5 + (seed + 1) * x + generator.normal(size=ROWS)).round(2)
    return f"dose,response{seed}\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y)), np.polyfit(x, y, 1)[0]


@contextmanager
def serving():
    command = [*LSRL, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def ask(url, seed):
    """The seconds that an analysis took, and whether it was the right one for this client."""
    text, slope = table(seed)
    start = time.perf_counter()
    try:
        with OPENER.open(url, urlencode({"source": "paste", "text": text}).encode(), timeout=60) as response:
            page = response.read().decode()
    except OSError:
        page = ""
    seconds = time.perf_counter() - start
    found = re.search(rf"predicted response{seed} = \S+ \+ ([\d.]+) × dose", page)
    return seconds, bool(found) and abs(float(found[1]) - slope) < 0.01


def cold_report(folder):
    data = Path(folder, "data.csv")
    data.write_text(table(0)[0])
    start = time.perf_counter()
    subprocess.run(
        [*LSRL, "fit", data, "--report", Path(folder, "out.html")], check=True, capture_output=True
    )
    return time.perf_counter() - start


def crowd(url):
    gate = threading.Barrier(CLIENTS)

    def client(seed):
        gate.wait()
        return ask(url, seed)

    with ThreadPoolExecutor(CLIENTS) as pool:
        return list(pool.map(client, range(CLIENTS)))


def main():
    with serving() as url, tempfile.TemporaryDirectory() as folder:
        # In turns, so that a busy machine slows both alike.
        rounds = [(cold_report(folder), *ask(url, seed)) for seed in range(ROUNDS)]
        answers = crowd(url)
    colds, pages, checks = zip(*rounds)
    cold, page = statistics.median(colds), statistics.median(pages)
    right = sum(is_right for _, is_right in answers)
    print(f"{ROWS} rows: the page {page * 1000:.0f} ms, a cold lsrl fit --report {cold * 1000:.0f} ms")
    print(f"ratio {page / cold:.3f} (the aim is under 0.2)")
    print(f"{CLIENTS} clients at once: {right} right, {CLIENTS - right} wrong or failed, ", end="")
    print(f"the slowest in {max(seconds for seconds, _ in answers):.2f} s")
    return 0 if all(checks) and page / cold < 0.2 and right == CLIENTS else 1


if __name__ == "__main__":
    sys.exit(main())
