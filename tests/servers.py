"""Servers on loopback for tests of shared caches: nginx with WebDAV, and mocks that misbehave."""

import contextlib
import http.server
import os
import shutil
import socket
import subprocess
import threading
import time

# The same as in docs/shared-cache.md, but for the paths.
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path body; fastcgi_temp_path body;
    uwsgi_temp_path body; scgi_temp_path body;
    server {{
        listen 127.0.0.1:{port} {secure};
        {server}
        location /cache/ {{
            root .;
            dav_methods PUT;
            create_full_put_path on;
            client_max_body_size 256m;
            {location}
        }}
    }}
}}
"""


def stay_on_loopback(environment):
    """Removes proxies, and any shared cache that the user has set up."""
    for name in list(environment):
        if name.lower().endswith("_proxy") or name.startswith("SHC_REMOTE"):
            del environment[name]


@contextlib.contextmanager
def reserved_port():
    """A port that refuses connections, and that only a server with `reuseport` can take."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class Nginx:
    def __init__(self, folder, port, scheme):
        self.folder = folder
        self.url = f"{scheme}://127.0.0.1:{port}/cache"

    def entries(self):
        return sorted(path for path in (self.folder / "cache").rglob("*") if path.is_file())

    def log(self):
        return (self.folder / "access.log").read_text()


@contextlib.contextmanager
def nginx(folder, location="", certificate=None):
    folder.mkdir(exist_ok=True)
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    server = f"ssl_certificate {certificate}; ssl_certificate_key {certificate};"
    with reserved_port() as port:
        (folder / "nginx.conf").write_text(
            CONFIGURATION.format(
                port=port,
                secure="reuseport ssl" if certificate else "reuseport",
                server=server if certificate else "",
                location=location,
            )
        )
        process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None
                time.sleep(0.01)
            yield Nginx(folder, port, "https" if certificate else "http")
        finally:
            process.terminate()
            process.wait()


class Mock(http.server.ThreadingHTTPServer):
    """Calls `answer` with each request, and lists them in `requests`."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Request)
        self.answer = answer
        self.requests = []
        self.is_closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/cache"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *details):
        self.is_closing.set()
        self.shutdown()
        self.server_close()


class Request(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path, self.headers, self.body))
        with contextlib.suppress(ConnectionError):
            self.server.answer(self)

    do_PUT = do_GET

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
