"""Serves the built arcade to this machine alone: serve.py FOLDER PORT. `./dev web` runs it."""

import contextlib
import errno
import functools
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOST = "127.0.0.1"


class Handler(SimpleHTTPRequestHandler):
    # The system's own table may lack these, and a browser insists on them.
    extensions_map = {".js": "text/javascript", ".wasm": "application/wasm"}

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a reload shows a new build
        super().end_headers()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are worth a line."""


def make_server(site: Path, port: int) -> ThreadingHTTPServer:
    """Port 0 stands for any free one."""
    return ThreadingHTTPServer((HOST, port), functools.partial(Handler, directory=str(site)))


def address_of(server: ThreadingHTTPServer) -> str:
    return f"http://{HOST}:{server.server_port}/"


def main(site: Path, port: int) -> None:
    try:
        server = make_server(site, port)
    except OSError as error:
        why = "is taken" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        sys.exit(f"error: port {port} {why}. Choose another, or any free one: ./dev web --port 0")
    with server, contextlib.suppress(KeyboardInterrupt):
        print(f"The arcade is at {address_of(server)} until you press Ctrl-C.", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
