"""Serve a built site on loopback, much as GitHub Pages would."""

import os
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from wheelog.model.errors import WheelogError


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, *arguments: Any, base: str, **options: Any) -> None:
        self._base = base
        super().__init__(*arguments, **options)

    def send_head(self) -> Any:
        if self.path.startswith(self._base):
            return super().send_head()
        if urlsplit(self.path).path not in ("/", self._base.rstrip("/")):
            return self.send_error(HTTPStatus.NOT_FOUND)
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", self._base)
        self.send_header("Content-Length", "0")
        return self.end_headers()

    def translate_path(self, path: str) -> str:
        return super().translate_path("/" + path.removeprefix(self._base))

    def guess_type(self, path: Any) -> str:
        types = {".diff": "text/plain; charset=utf-8", ".js": "text/javascript", ".css": "text/css"}
        return types.get(Path(path).suffix) or super().guess_type(path)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        page = Path(self.directory, "404.html")
        if code == HTTPStatus.NOT_FOUND and page.is_file():
            self.error_message_format = page.read_text("utf-8").replace("%", "%%")
        super().send_error(code, message, explain)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # there, it lets two servers share a port

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Stay silent: a browser drops its connections whenever it leaves a page."""


def open_server(site: Path, port: int, base: str = "/") -> ThreadingHTTPServer:
    """Return a server that listens on loopback, with the site below `base`, such as `/repo/`."""
    try:
        return _Server(("127.0.0.1", port), partial(_Handler, directory=str(site), base=base))
    except (OSError, OverflowError) as error:
        raise WheelogError(f"cannot listen on port {port}: {error}. Choose another with --port.") from None
