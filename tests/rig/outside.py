"""A config.toml, and a receiver on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agytui.paths import config_path, replace_file


def configure(content):
    config_path().parent.mkdir(parents=True, exist_ok=True)
    replace_file(config_path(), content if isinstance(content, bytes) else content.encode())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        (self.server.taken if self.server.status == 200 else self.server.refused).append((self.path, body))
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_CONNECT = do_POST

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.taken, self.refused = 200, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def posts(self):
        return [json.loads(body) for _, body in self.taken]

    @property
    def events(self):
        return [post["event"] for post in self.posts]


@contextmanager
def receiving():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.shutdown()
