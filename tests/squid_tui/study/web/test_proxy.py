"""The manual's own nginx block, with a real nginx and chromium on loopback."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from yarl import URL

from tests.support.serving import Served, Tab, eventually
from tests.support.studies import write_study

pytestmark = [
    pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl"),
    pytest.mark.xdist_group("study in a browser"),
]

MANUAL = Path(__file__).parents[4] / "docs" / "serving.md"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def proxy(tmp_path):
    """Its public address, and the port that it expects the study on."""
    outer, inner = free_port(), free_port()
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    for theirs, ours in ((" 443 ", f" 127.0.0.1:{outer} "), (":8000", f":{inner}"), ("/etc/ssl", str(tmp_path))):
        block = block.replace(theirs, ours)
    folders = "".join(f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = "daemon off; master_process off; pid nginx.pid; events {}"
    (tmp_path / "nginx.conf").write_text(f"{top} http {{ access_log all.log; {folders} {block} }}")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout lab.key -out lab.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        eventually((tmp_path / "nginx.pid").exists)
        yield f"https://127.0.0.1:{outer}/study/", inner
        nginx.terminate()


def test_a_study_works_behind_the_manuals_proxy_which_logs_no_link(proxy, chromium, tmp_path):
    public, port = proxy
    with (
        Served(write_study(), f"--public-url={public}", links=1, port=port) as served,
        chromium.new_context(viewport={"width": 640, "height": 420}, ignore_https_errors=True) as context,
    ):
        (link,) = served.links.values()
        tab = Tab(context.new_page(), link)
        tab.leave("Consent", "y")
        tab.until("What will happen")
        tab.page.reload()
        tab.leave("What will happen")
        tab.until("Instructions")
    assert link.startswith(public)
    assert {URL(url).scheme for url in tab.fetched} == {"https", "wss"}
    assert URL(link).query["link"] not in (tmp_path / "all.log").read_text()
    assert tab.errors == []
