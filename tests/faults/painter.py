"""A stand-in for AUTOMATIC1111 on loopback. It paints practice pictures, or fails when told to."""

import base64
import itertools
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from proofplate.providers.practice.painter import paint
from proofplate.providers.protocols import ImageRequest

# A status and a body. No status hangs up.
FAILURES = [(503, b"{}"), (None, b""), (429, b"{}"), (200, b"<html>"), (500, b'{"error": "OOM"}')]


class Painter(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.is_failing, self.failed_calls, self.failures = False, 0, itertools.cycle(FAILURES)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def answer(self, asked):
        if self.is_failing:
            self.failed_calls += 1
            return next(self.failures)
        request = ImageRequest(asked["prompt"], seed=asked["seed"], size=(384, 384))
        picture = base64.b64encode(paint(request).picture.content).decode()
        return 200, json.dumps({"images": [picture]}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        # The worker that called may have been killed.
        with suppress(ConnectionError, json.JSONDecodeError):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = self.server.answer(asked)
            if status:
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

    def log_message(self, *args):
        pass
