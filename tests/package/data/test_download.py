"""Downloads, against a server on loopback."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import download as script
import pytest

from freqface.data import load_faces
from freqface.data.sets import sources


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a tiny CMU in place of every open set. Set `.body` to send something else."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name in "ab":
            zipped.writestr(f"{name}/{name}_up_sad_open.pgm", b"P5 1 1 255 " + name.encode())
    archive = buffer.getvalue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests += 1
            self.send_response(httpd.status)
            self.send_header("Content-Length", str(len(archive)))
            self.end_headers()
            self.wfile.write(httpd.body)

    httpd = HTTPServer(("127.0.0.1", 0), Handler)
    httpd.body, httpd.status, httpd.requests = archive, 200, 0
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    url, digest = f"http://127.0.0.1:{httpd.server_port}/a.zip", hashlib.sha256(archive).hexdigest()
    for name, entry in sources.OPEN.items():
        monkeypatch.setitem(sources.OPEN, name, entry._replace(url=url, sha256=digest))
    monkeypatch.setenv("FREQFACE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    yield httpd
    httpd.shutdown()
    httpd.server_close()


def test_a_set_is_fetched_once_and_then_found_by_name(server, capsys):
    with pytest.raises(FileNotFoundError, match=r"download\.py cmu"):
        load_faces("cmu")
    assert server.requests == 0
    assert script.main(["cmu"]) == script.main(["cmu"]) == 0
    assert server.requests == 1
    assert "CC BY 4.0" in capsys.readouterr().out
    assert load_faces("cmu").labels.tolist() == ["a", "b"]


@pytest.mark.parametrize("fault", ["breaks off", "wrong bytes", "not found"])
def test_a_failed_download_leaves_nothing(server, tmp_path, capsys, fault):
    server.body = server.body[:50] if fault == "breaks off" else server.body[::-1]
    server.status = 404 if fault == "not found" else 200
    assert script.main(["cmu"]) == 2
    message = capsys.readouterr().err.splitlines()[-1]
    assert "get a copy elsewhere and give its path" in message
    assert ("checksum" in message) == (fault == "wrong bytes")
    assert list((tmp_path / "cache").iterdir()) == []


def test_ctrl_c_leaves_nothing_and_stops(server, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sources.tqdm, "update", interrupt)
    assert script.main(["cmu", "yaleb"]) == 130
    assert server.requests == 1
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "advice"),
    [("ar", "apply to"), ("FERET", "NIST"), ("frav2d", "apply to"), ("lfw", "yaleb, cmu")],
)
def test_other_sets_get_advice(server, capsys, name, advice):
    assert script.main([name]) == 2
    assert advice in capsys.readouterr().err
    assert server.requests == 0
