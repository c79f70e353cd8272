"""lighttpd and nginx, and their clients."""

import http.client
import os
import random
import signal
import socket
import struct
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

from processes import children
from toolchain import check_run, host_tool

from .support import HANG_SECONDS, LOOPBACK, free_port, started, variants

SMALL, LARGE = "small.txt", "large.bin"
_NGINX = """
daemon off;
worker_processes 2;
pid {folder}/server.pid;
error_log stderr;
events {{ worker_connections 2048; }}
http {{
    access_log off;
    sendfile on;
    {temporary_folders}
    server {{ listen 127.0.0.1:{port} backlog=2048; root {folder}/www; }}
}}
"""
_LIGHTTPD = """
server.document-root = "{folder}/www"
server.bind = "127.0.0.1"
server.port = {port}
server.pid-file = "{folder}/server.pid"
server.max-fds = {descriptors}
server.max-keep-alive-idle = 120
server.upload-dirs = ("{folder}")
"""


@cache
def content(name):
    generator = random.Random(name)
    return (
        generator.randbytes(50 << 20) if name == LARGE else generator.randbytes(2048).hex().encode()
    )


def make_site(folder, *names):
    (folder / "www").mkdir(mode=0o755)
    for name in names:
        (folder / "www" / name).write_bytes(content(name))


def nginx_temporary_folders(folder):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    return " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)


def command(name, abis, folder, is_daemon=False):
    """The words of `isocall run` for a server whose configuration is in the folder."""
    programs = variants(f"usr/sbin/{name}", abis)
    if name == "nginx":
        return ["--policy", "nginx", *programs, "--", "-e", "stderr", "-c", folder / "server.conf"]
    return [*programs, "--", "-f", folder / "server.conf", *["-D"] * (not is_daemon)]


def configure(name, folder, descriptors=4096):
    """Returns the port."""
    port = free_port()
    text = (_NGINX if name == "nginx" else _LIGHTTPD).format(
        folder=folder,
        port=port,
        descriptors=descriptors,
        temporary_folders=nginx_temporary_folders(folder),
    )
    if name == "lighttpd" and os.getuid() == 0:  # nginx does so by default
        text += 'server.username = "nobody"\n'
    (folder / "server.conf").write_text(text)
    return port


@contextmanager
def web_server(isocall, name, abis, folder, *options, descriptors=4096, through=()):
    port = configure(name, folder, descriptors)
    through = ("prlimit", f"--nofile={descriptors}", *through)
    words = (*options, *command(name, abis, folder))
    with started(isocall, folder, port, *words, through=through) as server:
        server.wait_until(server.is_listening)
        yield server


def master(server):
    path = server.folder / "server.pid"
    server.wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


def workers(server):
    pid = master(server)
    server.wait_until(lambda: len(children(pid)) == 2)
    return set(children(pid))


def reload_nginx(server):
    old, pid = workers(server), master(server)
    server.monitor.send_signal(signal.SIGHUP)
    server.wait_until(lambda: not old & set(children(pid)))


def client(server):
    return closing(http.client.HTTPConnection(LOOPBACK, server.port, timeout=HANG_SECONDS))


def get(server, name, headers=None):
    with client(server) as connection:
        connection.request("GET", f"/{name}", headers=headers or {})
        response = connection.getresponse()
        assert response.status == 200
        return response.read()


def wrk(server, name, requests, connections, keep_alive=True):
    """Returns the number of responses, each of which had the file's every byte."""
    printed = check_run(
        host_tool("wrk", ("wrk", "redis-tools")),
        *("--threads", 1, "--connections", connections),
        *("--duration", HANG_SECONDS, "--timeout", HANG_SECONDS),
        *("--header", f"Connection: {'keep-alive' if keep_alive else 'close'}"),
        *("--script", Path(__file__).with_name("check.lua")),
        *(f"http://{LOOPBACK}:{server.port}/{name}", server.folder / "www" / name, requests),
    )
    right, wrong, failed = map(int, printed.splitlines()[-1].split())
    assert (right >= requests, wrong, failed) == (True, 0, 0), printed
    return right


def hold_connections(server, count):
    """Gets an answer on each of these connections while all of them stay open."""
    with ExitStack() as stack:
        connections = [stack.enter_context(client(server)) for _ in range(count)]
        for connection in connections:
            connection.request("GET", f"/{SMALL}")
        for connection in connections:
            response = connection.getresponse()
            assert (response.read(), response.will_close) == (content(SMALL), False)


def ask_for_missing_files(server, count):
    """At once, so that the workers race to number the connections that they then log."""
    with ExitStack() as stack:
        connections = [stack.enter_context(client(server)) for _ in range(count)]
        for connection in connections:
            connection.request("GET", "/missing")
        assert {connection.getresponse().status for connection in connections} == {404}


def vanish(server):
    """Clients that close or reset: at once, within a request, before the reply and within it."""
    request = f"GET /{LARGE} HTTP/1.1\r\nHost: test\r\n\r\n".encode()
    upload = request.replace(b"GET", b"POST")[:-2] + b"Content-Length: 100\r\n\r\nonly this"
    for resets in (False, True):
        for sent, reads in ((b"", 0), (request[:20], 0), (upload, 0), (request, 0), (request, 1)):
            with server.connect() as connection:
                connection.setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0)
                )
                connection.sendall(sent)
                if reads:
                    assert connection.recv(4096).startswith(b"HTTP/1.1 200")
