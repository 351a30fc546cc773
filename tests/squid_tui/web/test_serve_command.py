import signal
import socket

import psutil
import pytest

from squid_tui.web.address import Address, checked_public_url
from tests.support.serving import Served
from tests.support.studies import PROLIFIC, write_study


def test_it_listens_on_loopback_prints_only_links_and_stops_cleanly():
    with Served(write_study(more=PROLIFIC), "--public-url=https://lab.example/study", "--pilot", links=2) as served:
        (listening,) = psutil.Process(served.process.pid).net_connections()
        assert listening.laddr.ip == "127.0.0.1"
        assert [link.partition("=")[0] for link in served.links.values()] == ["https://lab.example/study/?link"] * 2
        assert (
            "study/?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}" in served.said
        )
        with socket.create_connection(listening.laddr) as connection:
            connection.sendall(b"\x16\x03\x01 as if https had been typed\r\n\r\n")
            assert b"400" in connection.recv(100)
        served.process.send_signal(signal.SIGINT)
        assert (served.process.wait(30), served.process.stdout.read()) == (0, "")
        assert "pilot" in served.said and "Traceback" not in served.said


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--port=eighty", "--port"),
        ("--port=65536", "65535"),
        ("--links=-1", "--links"),
        ("--host=" + "x" * 70, "not an address of this machine"),
        ("--public-url=lab.example", "such as https://"),
        ("--public-url=https://lab.example/?a=1", "nothing after the path"),
        ("--public-url=https://lab.example:port", "such as https://"),
    ],
)
def test_a_wrong_flag_is_named_and_nothing_is_written(cli, db, flag, words):
    status, output, errors = cli("study", "serve", write_study(), flag)
    assert (status, output, db.exists()) == (2, "", False)
    assert words in errors.replace(",535", "535")


def test_a_wrong_file_or_a_busy_port_makes_no_links(cli, db):
    path = write_study(max_connections=0)
    status, output, errors = cli("study", "serve", path, "--port=0", "--links=1")
    assert (status, output) == (2, "") and "web.max_connections" in errors
    with socket.create_server(("127.0.0.1", 0)) as busy:
        status, output, errors = cli("study", "serve", path, f"--port={busy.getsockname()[1]}", "--links=1")
    assert (status, output, db.exists()) == (2, "", False) and "another --port" in errors


@pytest.mark.parametrize(
    ("host", "public", "origin", "header", "is_own"),
    [
        ("127.0.0.1", None, "http://localhost:9000", "localhost:9000", True),
        ("::1", None, "http://[::1]:8000", "[::1]:8000", True),
        ("127.0.0.1", None, "http://127.0.0.1:8001", "127.0.0.1:8000", False),
        ("127.0.0.1", None, "http://rebound.example:8000", "rebound.example:8000", False),
        ("0.0.0.0", None, "http://lab-pc:8000", "lab-pc:8000", True),
        ("0.0.0.0", None, "http://elsewhere.example:8000", "lab-pc:8000", False),
        ("0.0.0.0", None, "http://lab-pc:8000", "[", False),
        ("127.0.0.1", "HTTPS://Lab.Example:443/study", "https://lab.example", "127.0.0.1:8000", True),
        ("127.0.0.1", "https://lab.example", "http://lab.example", "lab.example", False),
        ("127.0.0.1", "https://lab.example", "https://lab.example.org", "lab.example.org", False),
    ],
)
def test_which_pages_are_the_studys_own(host, public, origin, header, is_own):
    assert Address(host, 8000, public and checked_public_url(public)).is_own_page(origin, header) is is_own
