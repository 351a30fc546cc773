"""On real Dask clusters, on loopback."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import psutil
import pytest

from tests.support.playing import COMMAND, rows, squid, without_clocks
from tests.support.server import Fails, plays_on

pytestmark = pytest.mark.long

SESSIONS, CALLS = 6, 6 * 12


@pytest.fixture
def command(server):
    options = ("--set=death=phantom", "--set=rounds=4", f"--seeds=1-{SESSIONS}", "--concurrency=4")
    return ("run", "voting-room", "--seat=local/script", "--api-base", server.url, *options)


@contextmanager
def started(*args):
    process = subprocess.Popen(args, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def hold_at(server, call):
    """From that call on the server answers only once it is let go."""
    reached, let_go = threading.Event(), threading.Event()

    def script(request):
        if len(server.requests) >= call:
            reached.set()
            let_go.wait(120)
        return plays_on(request)

    server.script = script
    return reached, let_go


def family(process):
    return [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]


def by_seed(db, table):
    return sorted(without_clocks(rows(db, table)), key=lambda row: row["seed"])


def test_a_killed_worker_loses_nothing_and_only_its_calls_in_flight_are_made_again(cli, db, server, command):
    reached, let_go = hold_at(server, 20)
    with started(*COMMAND, *command, "--workers=2") as run:
        assert reached.wait(120)
        sockets = {each: each.net_connections() for each in family(run)}
        assert {c.laddr.ip for all_of in sockets.values() for c in all_of if c.status == "LISTEN"} == {"127.0.0.1"}
        callers = [p for p, all_of in sockets.items() if any(c.raddr[1:] == (server.server_port,) for c in all_of)]
        assert run.pid not in [each.pid for each in callers]
        assert [p.pid for p in sockets if any(f.path == str(db) for f in p.open_files())] == [run.pid]
        callers[0].kill()
        let_go.set()
        output, errors = run.communicate(timeout=120)
    assert (run.returncode, "Traceback" in errors) == (0, False)
    assert f"{CALLS} calls" in output
    assert CALLS < len(server.requests) <= CALLS + 4
    cli(*command, "--db=here.db")
    for table in ("sessions", "asks", "turns"):
        assert by_seed(db, table) == by_seed(db.with_name("here.db"), table)


def test_ctrl_c_stops_the_workers_too_and_the_same_command_goes_on(cli, db, server, command):
    reached, let_go = hold_at(server, 20)
    with started(*COMMAND, *command, "--workers=1") as run:
        assert reached.wait(120)
        everyone = family(run)
        os.killpg(run.pid, signal.SIGINT)
        errors = run.communicate(timeout=120)[1]
    let_go.set()
    assert (run.returncode, "Traceback" in errors, "Every answer so far is saved" in errors) == (1, False, True)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(everyone, timeout=10)[1])
    assert cli(*command)[0] == 0
    assert len(rows(db, "asks")) == CALLS >= len(server.requests) - 4


CLUSTER = """
import sys
from distributed import LocalCluster
with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1",
                  dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}) as cluster:
    print(cluster.scheduler_address, flush=True)
    __import__("time").sleep(600)
"""


def test_a_running_cluster_keeps_caps_reports_a_seat_that_is_down_and_serves_one_run_after_another(db, server, command):
    with started(sys.executable, "-P", "-c", CLUSTER) as cluster:
        command += (f"--scheduler={cluster.stdout.readline().strip()}",)
        capped = squid(*command, "--max-tokens=2000")
        assert (capped.returncode, "cap of 2,000" in capped.stderr, len(server.requests)) == (1, True, 5)
        server.script = lambda _: Fails(401)
        down = squid(*command, "--seat=bot:random")
        assert (down.returncode, "401" in down.stderr, "6 played now" in down.stdout) == (1, True, True)
        server.script, refused = plays_on, len(server.requests) - 5
        assert squid(*command).returncode == 0
    assert len(server.requests) - refused == CALLS


def test_workers_and_a_scheduler_exclude_each_other(cli, command):
    assert "not both" in cli(*command, "--workers=2", "--scheduler=tcp://127.0.0.1:1")[2]
