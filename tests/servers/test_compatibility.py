"""The table in docs/compatibility.md is true."""

import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from run.support import DIVERGENCE, either_leader, outcome
from toolchain import REPOSITORY

from .programs import TEXT, run_script
from .support import LOOPBACK, root

PROGRAMS = yaml.safe_load(Path(__file__).with_name("compatibility.yaml").read_text())
CASES = {(name, use): case for name, uses in PROGRAMS.items() for use, case in uses.items()}
PAGE = (REPOSITORY / "docs/compatibility.md").read_text()


class Handler(BaseHTTPRequestHandler):
    def reply(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.reply(TEXT)

    def do_POST(self):
        self.reply(self.rfile.read(int(self.headers["Content-Length"])))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Data that is the same for every ABI comes from a root, since the machine may have none."""
    data = tmp_path_factory.mktemp("data") / "root"
    data.symlink_to(root("x86_64"))  # or its own variant would take some of its paths as private
    with HTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {
            "URL": f"http://{LOOPBACK}:{server.server_port}",
            "ROOT": data,
            "GIT_TEMPLATE_DIR": data / "usr/share/git-core/templates",
        }
        server.shutdown()


def test_the_table_has_a_row_for_each_case_and_no_other():
    rows = re.findall(r"^\| (\w+) \| (.+?) \| (works|diverges) \|", PAGE, re.MULTILINE)
    assert rows == [(*row, "works" if "prints" in CASES[row] else "diverges") for row in CASES]


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize("row", CASES, ids=lambda row: "-".join(re.findall(r"\w+", " ".join(row))))
def test_a_row_is_true(plain_isocall, environment, abis, row):
    case = CASES[row]
    result = run_script(plain_isocall, abis, case["script"], env=environment)
    if "prints" in case:
        assert outcome(result) == (0, case["prints"].encode(), b"")
        return
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert case["diverges"] in result.stderr.decode()
