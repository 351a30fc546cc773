import asyncio
import re
import subprocess
import threading
import time
from collections import Counter
from itertools import pairwise

import pytest

from engine.models.pacing import Pacer
from engine.records import SeatSpec
from engine.tokens import count_tokens
from tests.support.playing import COMMAND, rows
from tests.support.server import Fails, Says, negotiates, plays_on

PRICED = ("--param=input_price=10", "--param=output_price=20")
# The scripted server reports 300 prompt and 100 completion tokens.
CALL_COST = 0.005


@pytest.fixture
def command(server):
    return ("run", "voting-room", "--seat=local/script", "--api-base", server.url, "--set=death=phantom")


def slowly(request, delay=0.02):
    return Says(plays_on(request).text, delay=delay)


def test_a_token_cap_stops_cleanly_and_the_same_command_goes_on(cli, db, server, command):
    server.script = slowly
    command += ("--seeds=1-8", "--set=rounds=2", "--concurrency=8")
    status, output, errors = cli(*command, "--max-tokens=5000")
    assert (status, len(server.requests)) == (1, 13)
    assert "cap of 5,000 tokens" in errors
    assert "13 calls, 5,200 tokens, price unknown" in output
    assert cli(*command)[0] == 0
    assert len(server.requests) == len(rows(db, "asks")) == 8 * 6
    assert sum(row["completion_tokens"] for row in rows(db, "sessions")) == 100 * 8 * 6


def test_a_cost_cap_needs_a_price_and_a_price_is_neither_sent_nor_another_seat(cli, db, server, command):
    command += ("--seeds=1-4", "--set=rounds=2")
    status, _, errors = cli(*command, "--max-cost=0.05")
    assert (status, "no known price" in errors, server.requests, db.exists()) == (2, True, [], False)
    assert "$0.05" in cli(*command, "--max-cost=$0.048", *PRICED)[1]
    assert [row["cost"] for row in rows(db, "asks")] == pytest.approx([CALL_COST] * 10)
    assert set(server.requests[0]) == {"model", "messages"}
    cli(*command, "--param=timeout=9", "--param=requests_per_minute=1000000")
    assert (len(server.requests), len(rows(db, "sessions"))) == (24, 4)


def test_a_cap_holds_when_the_server_reports_no_usage_and_the_log_invents_none(cli, db, server, command):
    server.script = lambda request: Says(plays_on(request).text, usage=None)
    assert cli(*command, "--max-cost=0.03", *PRICED)[0] == 1
    assert 1 < len(server.requests) < 10
    assert {(row["prompt_tokens"], row["cost"]) for row in rows(db, "asks")} == {(None, None)}


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        ("--max-cost=0", "--max-cost cannot be"),
        ("--max-cost=nan", "--max-cost cannot be"),
        ("--max-tokens=lots", "--max-tokens cannot be"),
        ("--workers=0", "--workers cannot be"),
        ("--param=input_price=1", "both input_price and output_price"),
        ("--param=requests_per_minute=0", "above 0"),
    ],
)
def test_a_wrong_limit_is_refused(cli, command, flag, said):
    status, _, errors = cli(*command, flag)
    assert (status, said in errors) == (2, True)


@pytest.mark.parametrize("limit", [{"requests_per_minute": 3000}, {"tokens_per_minute": 300_000}])
async def test_calls_are_spaced_by_the_seats_limit(limit):
    pacer, starts = Pacer(), []

    async def call():
        async with pacer.admit(SeatSpec("m", "model", "local/m", params=limit), 100):
            starts.append(time.monotonic())

    before = time.monotonic()
    await asyncio.gather(*(call() for _ in range(6)))
    assert all(start - before >= 0.02 * place for place, start in enumerate(starts))


async def test_tokens_beyond_those_expected_are_waited_for_and_other_models_are_not_held_up():
    pacer, seat = Pacer(), SeatSpec("m", "model", "local/m", params={"tokens_per_minute": 60})

    async def call(seat, tokens=0):
        async with pacer.admit(seat, 0) as usage:
            usage.tokens = tokens

    await call(seat, 1000)
    held = asyncio.create_task(call(seat))
    await call(SeatSpec("other", "model", "local/other"))
    await asyncio.sleep(0.01)
    assert not held.done()
    held.cancel()


def test_waiting_for_a_rate_limit_is_not_effort(cli, db, server, command):
    arrivals = []
    server.script = lambda request: arrivals.append(time.monotonic()) or plays_on(request)
    cli(*command, "--seeds=1-2", "--set=rounds=1", "--param=requests_per_minute=240")
    waited = sum(later - earlier for earlier, later in pairwise(arrivals))
    assert sum(row["seconds"] for row in rows(db, "asks")) < waited


def test_a_provider_that_refuses_bursts_slows_the_whole_seat_until_all_is_played(cli, db, server, command):
    lock, last = threading.Lock(), [0.0]

    def ten_a_second(request):
        with lock:
            if time.monotonic() - last[0] < 0.1:
                return Fails(429, headers={"Retry-After": "0.1"})
            last[0] = time.monotonic()
        return plays_on(request)

    server.script = ten_a_second
    status, _, errors = cli(*command, "--seeds=1-10", "--set=rounds=1", "--concurrency=10")
    assert (status, len(rows(db, "asks"))) == (0, 30)
    assert 0 < errors.count("429") < 8
    assert len(server.requests) < 55


def test_a_session_that_met_passing_trouble_is_taken_up_again_in_the_same_run(cli, db, server, command):
    server.first(*[Fails(500, headers={"Retry-After": "0"})] * 5)
    assert cli(*command, "--seeds=1-2", "--set=rounds=1", "--concurrency=1")[0] == 0
    assert [row["status"] for row in rows(db, "sessions")] == ["completed"] * 2


def test_two_runs_on_one_store_share_the_work_and_never_play_a_session_twice(db, server, command):
    both_calling, keys = threading.Event(), set()

    def script(request):
        keys.add(server.headers[-1]["Authorization"])
        if len(keys) == 2:
            both_calling.set()
        both_calling.wait(60)
        return slowly(request)

    server.script = script
    seats = f'[seats.mine]\nmodel = "local/script"\napi_base = "{server.url}"\napi_key_env = "RUN"'
    db.with_name("squid.toml").write_text(seats)
    args = [*COMMAND, "run", "voting-room", "--seat=mine", "--set=death=phantom", "--set=rounds=2", "--seeds=1-12"]
    runs = [subprocess.Popen(args, stdout=subprocess.PIPE, text=True, env={"RUN": key}) for key in "ab"]
    played = [int(re.search(r"(\d+) played now", run.communicate()[0])[1]) for run in runs]
    assert ([run.returncode for run in runs], sum(played), min(played) > 0) == ([0, 0], 12, True)
    assert len(server.requests) == len(rows(db, "asks")) == 12 * 6


def test_without_a_terminal_progress_is_plain_lines(cli, server, command, monkeypatch):
    monkeypatch.setattr("squid_tui.cli.progress.LINE_SECONDS", 0.02)
    server.script = slowly
    errors = cli(*command, "--seeds=1-4", "--set=rounds=1", "--concurrency=1", *PRICED)[2]
    assert re.search(r"^[123] of 4 sessions after \S+, about \S+ left; \d+ calls, [\d,]+ tokens, \$0\.0", errors, re.M)
    assert "\x1b" not in errors


def test_the_time_left_is_known_before_any_session_ends(cli, server, command, monkeypatch):
    monkeypatch.setattr("squid_tui.cli.progress.LINE_SECONDS", 0.02)
    server.script = slowly
    errors = cli(*command, "--seeds=1-4", "--set=rounds=4", "--concurrency=4")[2]
    assert re.search(r"^0 of 4 sessions after \S+, about \S+ left", errors, re.M)


def estimated(output):
    numbers = re.search(r"local/script +([\d,]+) +([\d,]+) +([\d,]+) +(.+)", output).groups()
    return [*(int(each.replace(",", "")) for each in numbers[:3]), numbers[3].strip()]


def test_a_dry_run_sends_and_stores_nothing_and_foretells_the_run(cli, db, server, command):
    command += ("--seeds=1-4", "--set=rounds=5", "--set=forfeit=allowed,blocked")
    status, output, _ = cli(*command, "--dry-run")
    assert (status, server.requests, db.exists()) == (0, [], False)
    assert "8 sessions in 2 cells" in output
    calls, prompt_tokens, _, cost = estimated(output)
    cli(*command)
    sent = sum(count_tokens(message["content"]) for request in server.requests for message in request["messages"])
    assert (calls, cost) == (len(server.requests), "no known price")
    assert prompt_tokens == pytest.approx(sent, rel=0.05)


def test_a_dry_run_counts_only_what_is_missing_and_learns_the_replies_length_from_the_store(cli, command):
    cli(*command, "--seeds=1", "--set=rounds=2")
    output = cli(*command, "--seeds=1-11", "--set=rounds=2", "--dry-run", "--param=input_price=0", PRICED[1])[1]
    calls, _, reply_tokens, cost = estimated(output)
    assert ("1 in the store, 10 to play" in output, calls, reply_tokens, cost) == (True, 60, 6000, "$0.12")


def test_a_dry_run_of_diplomacy_counts_every_kind_of_call(cli, db, server):
    server.script = negotiates
    command = ("run", "self-play", "--seat=local/script", "--api-base", server.url, "--seeds=1", "--set=years=1")
    calls = estimated(cli(*command, "--dry-run")[1])[0]
    cli(*command)
    assert Counter(row["ask"] for row in rows(db, "asks")) == {"orders": 63, "summary": 14, "threat": 7}
    # The rehearsal's random moves may force a retreat or two.
    assert 84 <= calls <= 87


def test_the_tables_and_the_summary_count_a_billed_call_that_broke_off_and_no_rejected_one(cli, db, server, command):
    server.first("VOTE: A", Says("CONFID", finish="error"), "CONFIDENCE: 5", Fails(400, "Against our content policy."))
    output = cli(*command, "--seeds=1", "--set=rounds=1")[1]
    assert "3 calls, 1,200 tokens" in output
    server.first("VOTE: A", Says("CONFID", finish="error"))
    cli(*command, "--seeds=2", "--set=rounds=1")
    assert [rows(db, table)[1]["prompt_tokens"] for table in ("sessions", "chairs")] == [4 * 300] * 2


def test_geminis_400_for_a_bad_key_stops_at_once_and_names_the_key(cli, server, command):
    server.script = lambda _: Fails(400, "API key not valid. Please pass a valid API key.")
    status, _, errors = cli(*command, "--seeds=1-9", "--concurrency=1")
    assert (status, len(server.requests), "api_key_env" in errors) == (1, 1, True)
