"""A real Simple API index on loopback, over a folder of archives, with faults on request."""

import base64
import hashlib
import html
import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

import urllib3

JSON = "application/vnd.pypi.simple.v1+json"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until_served(url):
    urllib3.request("GET", url, retries=urllib3.Retry(200, backoff_factor=0.1, backoff_max=0.3))


class Index:
    def __init__(self, folder):
        self.folder = folder
        self.style = "json"
        self.details = {}  # file name → further keys of its entry
        self.faults = {}  # part of a path → faults to answer with, one per request
        self.status = {}  # the `status` and `reason` of every project
        self.login = None
        self.file_host = ""
        self.requests = []  # (path, headers)
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (Handler,), {"index": self}))
        self.server.handle_error = lambda *_: None
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = f"{self.origin}/simple/"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    @property
    def downloads(self):
        return [unquote(path.rpartition("/")[2]) for path, _ in self.requests if "/files/" in path]

    def listing(self, package):
        files = [
            {
                "filename": path.name,
                "url": f"{self.file_host}/files/{quote(path.name)}",
                "hashes": {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()},
                "upload-time": "2025-03-01T12:00:00Z",
                **self.details.get(path.name, {}),
            }
            for path in sorted(self.folder.iterdir())
            if re.sub(r"[-_.]+", "-", path.name.lower()).startswith(f"{package}-")
        ]
        if self.style == "json":
            page = {"meta": {"api-version": "1.3"}, "name": package, "files": files}
            return files and json.dumps(page | ({"project-status": self.status} if self.status else {}))
        yanked = lambda entry: f' data-yanked="{html.escape(entry["yanked"])}"' if "yanked" in entry else ""  # noqa: E731
        link = '<a href="{url}#sha256={hashes[sha256]}"{0}>{filename}</a>'
        return "".join(link.format(yanked(entry), **entry) for entry in files)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        index = self.index
        index.requests.append((self.path, self.headers))
        if index.login and self.headers["Authorization"] != f"Basic {base64.b64encode(index.login).decode()}":
            return self.reply(401)
        name = unquote(self.path.partition("?")[0].strip("/").rpartition("/")[2])
        if "/files/" in self.path:
            body, kind = (index.folder / name).read_bytes(), "application/octet-stream"
        else:
            body, kind = (index.listing(name) or "").encode(), JSON if index.style == "json" else "text/html"
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        fault = next(
            (queue.pop(0) for part, queue in index.faults.items() if part in self.path and queue), None
        )
        match fault:
            case None if self.headers["If-None-Match"] == etag:
                return self.reply(304)
            case None:
                return self.reply(200 if body else 404, body, {"Content-Type": kind, "ETag": etag})
            case "stall":
                return index.closing.wait(20)
            case "cut":
                return self.reply(200, body[:20], {"Content-Type": kind, "Content-Length": len(body)})
            case "half":
                return self.reply(200, body[: len(body) // 2], {"Content-Length": None})
            case "drip":
                self.reply(200, b"", {"Content-Length": len(body)})
                return self.drip(body)
            case "drip-headers":
                return self.drip(b"HTTP/1.0 200 OK\r\nPadding: " + b"." * 1000)
            case "wrong":
                return self.reply(200, body[::-1], {"Content-Type": kind})
            case "login":
                return self.reply(
                    200, b"<form><a href=/reset>Forgot?</a></form>", {"Content-Type": "text/html"}
                )
            case (status, headers):
                return self.reply(status, body if status == 200 else b"", headers)
            case status:
                return self.reply(status)

    do_HEAD = do_GET

    def reply(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def drip(self, data):
        for byte in data:
            self.wfile.write(bytes([byte]))
            if self.index.closing.wait(0.05):
                return

    def log_message(self, *_):
        pass
