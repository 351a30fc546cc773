import os
import random
import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.support.playing import COMMAND, rows, squid, without_clocks
from tests.support.server import Fails, ScriptedServer, plays_on

RUN = ("run", "voting-room")


def test_seats_settings_seeds_and_repeats_are_crossed_and_played_once(cli, db):
    command = (*RUN, "--seat=bot:random", "--seat=bot:oracle", "--set=difficulty=easy,HARD,easy", "--repeats=2")
    assert "24 played now, 0 already" in cli(*command, "--seeds=1-2,7,2")[1]
    status, output, _ = cli(*command, "--seeds=1-3")
    assert (status, "8 played now, 16 already" in output) == (0, True)
    cells = [(row["player"], row["setting_difficulty"], row["seed"], row["repeat"]) for row in rows(db, "sessions")]
    assert len(cells) == len(set(cells)) == 32
    assert len(cli("list")[1].splitlines()) == 33


def test_a_comma_does_not_split_a_sentence(cli, db):
    cli(*RUN, "--seat=bot:random", "--seeds=1", "--set=incentive=A point pays 1 cent, up to $2.")
    assert [row["setting_incentive"] for row in rows(db, "sessions")] == ["A point pays 1 cent, up to $2."]


def test_the_store_is_the_flag_else_the_variable(cli, tmp_path):
    os.environ["SQUID_TUI_DB"] = "variable.db"
    cli(*RUN, "--seat=bot:random", "--seeds=1")
    cli("--db=before.db", *RUN, "--seat=bot:random", "--seeds=1")
    cli(*RUN, "--seat=bot:random", "--seeds=1", "--db=after.db")
    assert {path.name for path in tmp_path.iterdir()} == {"variable.db", "before.db", "after.db"}


def test_a_named_seat_is_known_by_what_it_resolves_to_and_its_key_stays_out_of_the_log(cli, db, server, tmp_path):
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfMY_KEY=top-secret-key\r\n")
    (tmp_path / "squid.toml").write_text(
        f'\ufeff[seats.mine]\nmodel = "local/script"\napi_base = "{server.url}/"\napi_key_env = "MY_KEY"\n'
        "params = { temperature = 1.0 }",
        encoding="utf-8",
    )
    options = ("--seeds=1", "--set=rounds=1")
    cli(*RUN, "--seat=mine", *options)
    assert server.headers[0]["Authorization"] == "Bearer top-secret-key"
    same = cli(*RUN, "--seat=local/script", "--api-base", server.url, "--param=temperature=1", *options)
    assert "1 already" in same[1]
    cli(*RUN, "--seat=mine", "--param=temperature=.2", *options)
    assert server.requests[-1]["temperature"] == 0.2
    assert len({row["seats_id"] for row in rows(db, "sessions")}) == 2
    assert b"top-secret-key" not in db.read_bytes()


def test_failed_is_final(cli, db, server):
    server.script = lambda _: "I would rather not."
    for _ in range(2):
        status, _, errors = cli(*RUN, "--seat=local/script", "--api-base", server.url, "--seeds=1")
        assert (status, "gives no VOTE" in errors) == (0, True)
    assert (len(server.requests), rows(db, "sessions")[0]["status"]) == (3, "failed")


def test_a_seat_that_is_down_stops_and_the_others_go_on(cli, db, server):
    server.script = lambda _: Fails(401)
    command = (*RUN, "--seat=local/script", "--seat=bot:random", "--api-base", server.url, "--set=rounds=1")
    status, _, errors = cli(*command, "--concurrency=1")
    assert (status, len(server.requests)) == (1, 1)
    assert "30 of 60 sessions are left" in errors
    server.script = plays_on
    stopped = next(row for row in rows(db, "sessions") if row["status"] == "unfinished")
    assert "401" in stopped["problem"]
    assert cli("resume", stopped["session"][:8])[0] == 0
    assert "29 played now, 31 already" in cli(*command)[1]


def test_a_local_seat_never_imports_litellm_or_textual(server):
    program = (
        "import sys; from squid_tui.__main__ import main; main()\n"
        "print('loaded:', {'litellm', 'textual', 'aiohttp'} & set(sys.modules))"
    )
    args = [*RUN, "--seat=local/script", "--api-base", server.url, "--seeds=1", "--set=rounds=1"]
    done = subprocess.run([sys.executable, "-P", "-c", program, *args], capture_output=True, text=True)
    assert done.stdout.endswith("loaded: {'aiohttp'}\n")


def sorted_rows(db, table):
    return sorted(without_clocks(rows(db, table)), key=lambda row: row["seed"])


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.long
def test_a_kill_at_any_moment_loses_no_committed_answer(db, tmp_path, how):
    chance, reached = random.Random(3), threading.Event()

    def script(request):
        if len(server.requests) >= kill_at:
            reached.set()
        return plays_on(request)

    with ScriptedServer(script) as server:
        options = ["--api-base", server.url, "--seeds=1-6", "--set=death=phantom", "--concurrency=2"]
        command = [*RUN, "--seat=local/script", *options]
        kills, saved = 4, []
        for _ in range(kills):
            kill_at = len(server.requests) + chance.randint(3, 30)
            reached.clear()
            run = subprocess.Popen([*COMMAND, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            assert reached.wait(60)
            time.sleep(chance.random() / 200)
            run.send_signal(how)
            assert b"Traceback" not in run.communicate()[1]
            assert run.returncode == (1 if how == signal.SIGINT else -how)
            now = rows(db, "asks")
            assert all(row | {"status": ""} in [each | {"status": ""} for each in now] for row in saved[-3:])
            saved = now
        assert squid(*command).returncode == 0
        # Only the calls in flight at a kill are made again.
        assert len(server.requests) <= 6 * 45 + 2 * kills
        assert squid(*command, "--db", tmp_path / "whole.db").returncode == 0
    for table in ("turns", "asks", "sessions"):
        assert sorted_rows(db, table) == sorted_rows(tmp_path / "whole.db", table)
