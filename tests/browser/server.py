"""A web server for one folder, which may or may not send parts of files."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from urllib.parse import urlsplit

from browser import PATIENCE


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.server.folder / urlsplit(self.path).path.lstrip("/")
        if not path.is_file():
            return self.send_error(404)
        whole = path.read_bytes()
        wanted = self.server.ranges and re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        first, last = (int(wanted[1]), int(wanted[2] or len(whole) - 1)) if wanted else (0, len(whole) - 1)
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Type", guess_type(path)[0])
        self.send_header("Content-Length", last + 1 - first)
        if wanted:
            self.send_header("Accept-Ranges", "bytes")
            self.send_header("Content-Range", f"bytes {first}-{last}/{len(whole)}")
        self.end_headers()
        with suppress(ConnectionError):  # A browser hangs up when it has had enough.
            if path.suffix != ".html":
                self.wfile.write(whole[first:min(first + 1024, last + 1)])
                first += 1024
                self.server.flowing.wait(PATIENCE)
            self.wfile.write(whole[first:last + 1])

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, ranges):
    """Gives the server, which has a `url`. While its `flowing` is clear, it holds back all but the start of media."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.ranges, server.flowing = folder, ranges, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.flowing.set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.flowing.set()
            server.shutdown()
