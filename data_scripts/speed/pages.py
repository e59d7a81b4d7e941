"""How long a reader waits for the book: to build it, and for a slider on a slow connection."""

import gzip
import shutil
import subprocess
import sysconfig
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from speed.races import Row

ROOT = Path(__file__).parents[2]
CONNECTION = {"offline": False, "latency": 150, "downloadThroughput": 5e5, "uploadThroughput": 5e5}
# Moves the first slider as soon as it is drawn, and notes when its widget has changed.
MOVE_FIRST_SLIDER = """(function look() {
  const slider = document.querySelector(".ff-controls fieldset:enabled [type=range]");
  const widget = slider?.form.parentNode;
  const drawn = widget?.querySelector(".ff-error") && performance.getEntriesByType("paint").length;
  if (!drawn) return setTimeout(look, 10);
  const note = () => (window.answered ??= performance.now());
  for (const panel of widget.querySelectorAll(".ff-panel"))
    new MutationObserver(note).observe(panel, { childList: true });
  slider.value = slider.value === "0" ? 1 : slider.value - 1;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
})()"""


def build(source: Path, output: Path, env: dict[str, str] | None = None) -> float:
    """Build the book as `make book` does, and return the seconds that it took."""
    builder = Path(sysconfig.get_path("scripts"), "jupyter-book")
    command = [builder, "build", source, "--path-output", output, "-W", "--keep-going"]
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=env)
    return time.perf_counter() - start


class Compressing(SimpleHTTPRequestHandler):
    """Sends text compressed, as GitHub Pages and other static hosts do."""

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if path.suffix not in (".html", ".css", ".js"):
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(path.read_bytes(), 6))

    def log_message(self, *_: Any) -> None:
        pass


def first_sliders(html: Path) -> Iterator[Row]:
    """On each page, from the request to its first slider's answer, with nothing in the cache."""
    handler = partial(Compressing, directory=str(html))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        vars(server)["handle_error"] = lambda *_: None  # a closed tab drops its requests
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path in sorted(html.glob("book/*.html")):
            if 'type="range"' not in path.read_text(encoding="utf-8"):
                continue
            with browser.new_page() as tab:
                network = tab.context.new_cdp_session(tab)
                network.send("Network.enable")
                network.send("Network.emulateNetworkConditions", CONNECTION)
                tab.add_init_script(MOVE_FIRST_SLIDER)
                address = f"http://127.0.0.1:{server.server_port}/book/{path.name}"
                tab.goto(address, wait_until="commit")
                seconds = tab.wait_for_function("window.answered").json_value() / 1000
            yield {"kind": "slider", "name": path.stem, "seconds": seconds, "budget": 2}
        server.shutdown()


def book() -> Iterator[Row]:
    """A build into an empty folder, another after one chapter was saved, and then the sliders."""
    with TemporaryDirectory() as folder:
        for name, budget in [("a cold build of the book", None), ("a rebuild of one chapter", 25)]:
            seconds = build(ROOT, Path(folder))
            yield {"kind": "book", "name": name, "seconds": seconds, "budget": budget}
            (ROOT / "book" / "kda.md").touch()
        yield from first_sliders(Path(folder, "_build", "html"))
