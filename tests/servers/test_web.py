"""Debian's lighttpd and nginx serve as they do natively."""

import gzip
import os
import re

import pytest

from processes import status_field
from run.support import either_leader
from toolchain import HOST_ABIS

from . import web
from .support import AS_ORDINARY_USER, GRACEFUL_STOP, LOOPBACK, free_port, root, started
from .web import LARGE, SMALL, content, get, web_server, wrk

pytestmark = pytest.mark.slow
either_server = pytest.mark.parametrize("name", ["lighttpd", "nginx"])


@either_server
@either_leader
@pytest.mark.usefixtures("many_descriptors")
def test_files_arrive_byte_for_byte(isocall, abis, name, folder):
    web.make_site(folder, SMALL, LARGE)
    with web_server(isocall, name, abis, folder) as server:
        for keep_alive in (True, False):
            wrk(server, SMALL, 100, connections=10, keep_alive=keep_alive)
            wrk(server, LARGE, 2, connections=1, keep_alive=keep_alive)
        web.vanish(server)
        web.hold_connections(server, 1000)
        serving = web.workers(server) if name == "nginx" else [web.master(server)]
        assert 0 not in [status_field(pid, "Uid") for pid in serving]
        server.stop(GRACEFUL_STOP[name])


@either_server
@either_leader
@pytest.mark.usefixtures("many_descriptors")
def test_an_ordinary_user_with_1024_descriptors(plain_isocall, abis, name, folder):
    web.make_site(folder, SMALL)
    options = {"descriptors": 1024, "through": AS_ORDINARY_USER}
    with web_server(plain_isocall, name, abis, folder, **options) as server:
        wrk(server, SMALL, 1000, connections=1000)
        server.stop(GRACEFUL_STOP[name])


@either_server
@either_leader
def test_a_graceful_stop_finishes_the_download(isocall, abis, name, folder):
    web.make_site(folder, SMALL, LARGE)
    with web_server(isocall, name, abis, folder) as server, web.client(server) as connection:
        if name == "nginx":
            (folder / "www").rename(folder / "new")
            configuration = folder / "server.conf"
            web.workers(server)
            configuration.write_text(configuration.read_text().replace("/www;", "/new;"))
            web.reload_nginx(server)
        connection.request("GET", f"/{LARGE}")
        response = connection.getresponse()
        server.monitor.send_signal(GRACEFUL_STOP[name])
        server.wait_until(lambda: not server.is_listening())
        assert response.read() == content(LARGE)
        connection.close()
        server.expect_clean_end()


@either_server
def test_the_leader_uses_the_machines_libraries(isocall, name, folder):
    web.make_site(folder, SMALL)
    # Root would look up a user's groups, with whichever NSS modules this machine happens to have.
    options = ("--root", "x86_64=/")
    with web_server(isocall, name, HOST_ABIS, folder, *options, through=AS_ORDINARY_USER) as server:
        wrk(server, SMALL, 100, connections=10)
        server.stop(GRACEFUL_STOP[name])


@pytest.mark.parametrize(
    ("name", "follower"), [("lighttpd", "x86_64"), ("lighttpd", "i386"), ("nginx", "x86_64")]
)
def test_diversified(isocall, name, follower, folder):
    web.make_site(folder, SMALL)
    options = ("--diversify", "--backend=ptrace")
    with web_server(isocall, name, ("x86_64", follower), folder, *options) as server:
        for keep_alive in (True, False):
            wrk(server, SMALL, 100, connections=10, keep_alive=keep_alive)
        server.stop(GRACEFUL_STOP[name])


def debians_configuration(name, folder, port):
    """The packaged file, moved into the folder, with more modules switched on."""
    packaged = root("x86_64")
    text = (packaged / f"etc/{name}/{name}.conf").read_text()
    script = folder / "create-mime.conf.pl"  # the machine may have no list of types for it
    source = (packaged / "usr/share/lighttpd" / script.name).read_text()
    script.write_text(source.replace("/etc/mime.types", f"{packaged}/etc/mime.types"))
    script.chmod(0o755)
    site = f"server {{ listen {LOOPBACK}:{port}; root {folder}/www; autoindex on; }}"
    changes = {
        r"/run/\w+\.pid": f"{folder}/server.pid",
        r"/var/(log/\w+|cache/lighttpd/uploads)": str(folder),
        r"/var/www/html": f"{folder}/www",
        r"/etc/nginx/mime\.types": f"{packaged}/etc/nginx/mime.types",
        r"/usr/share/lighttpd/create-mime\.conf\.pl": str(script),
        r"include /etc/nginx/modules.*": "load_module /usr/lib/nginx/modules/ngx_stream_module.so;",
        r"include /etc/nginx/conf\.d.*": web.nginx_temporary_folders(folder),
        r"include /etc/nginx/sites.*": f"gzip_types text/plain; {site}",
        r"worker_processes auto": "worker_processes 2",
        r"server\.port .*": f'server.port = {port}\nserver.bind = "{LOOPBACK}"',
        r"include_shell .*use-ipv6.*": "",  # it would listen on every address
        r'include "/etc/lighttpd/conf-enabled.*': f"""
            server.modules += ("mod_accesslog", "mod_deflate")
            accesslog.filename = "{folder}/access.log"
            dir-listing.activate = "enable"
            deflate.mimetypes = ("text/plain")
            deflate.allowed-encodings = ("gzip")
        """,
    }
    for pattern, replacement in changes.items():
        text = re.sub(pattern, replacement, text)
    return text


@either_server
@either_leader
def test_debians_configuration_as_a_daemon(isocall, abis, name, folder):
    port = free_port()
    web.make_site(folder, SMALL)
    folder.chmod(0o777)  # lighttpd opens its logs as www-data
    (folder / "server.conf").write_text(debians_configuration(name, folder, port))
    with started(isocall, folder, port, *web.command(name, abis, folder, is_daemon=True)) as server:
        server.wait_until(server.is_listening)
        assert SMALL.encode() in get(server, "")
        assert gzip.decompress(get(server, SMALL, {"Accept-Encoding": "gzip"})) == content(SMALL)
        daemon = web.master(server)
        assert os.getsid(daemon) != os.getsid(0)
        server.wait_until(lambda: status_field(daemon, "PPid") == server.monitor.pid)
        os.kill(daemon, GRACEFUL_STOP[name])
        server.expect_clean_end()
    assert f'"GET /{SMALL} HTTP/1.1" 200' in (folder / "access.log").read_text()
