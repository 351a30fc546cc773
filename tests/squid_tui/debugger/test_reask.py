"""Find, edit, see what changed."""

import asyncio
import json
import shlex
import sqlite3

import msgspec
import pytest

from squid_tui import report
from squid_tui.cli import reask
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows, squid
from tests.support.scripted import scripted_session
from tests.support.server import Fails, asked_for, negotiates


def fussy(request):
    """Misreads the task unless it says MENDED, and the confidence if it says SPOILT. A second try always works."""
    text, is_first = request["messages"][1]["content"], len(request["messages"]) == 2
    if is_first and (("VOTE" in asked_for(request) and "MENDED" not in text) or "SPOILT" in text):
        return "I would rather not say."
    return "RULE: LARGEST\nVOTE: A\nCONFIDENCE: 50\nCHOICE: CONTINUE"


@pytest.fixture
def run(cli, server):
    server.script = fussy
    status, output, _ = cli(
        "run",
        "voting-room",
        "--seat=local/s",
        "--api-base",
        server.url,
        "--seeds=1-2",
        "--set=rounds=2",
        "--set=p_death=0",
    )
    assert status == 0
    server.requests.clear()
    return output


@pytest.fixture
def edited(cli, tmp_path):
    cli("templates", "mine")
    for name, word in (("task", "MENDED"), ("confidence", "SPOILT")):
        path = tmp_path / f"mine/voting-room/{name}.j2"
        path.write_text(path.read_text() + f"\n{word}")
    return "--templates=mine"


def counts(figures):
    return [figures[key] for key in ("fixed", "broken", "changed", "same", "still_unreadable")]


def test_run_counts_rescued_replies_and_its_command_lists_them(run, cli):
    assert "4 of 12 first replies could not be read; asking again rescued 4." in run
    status, output, _ = cli(*shlex.split(run.splitlines()[-1])[1:])
    assert (status, output.count("I would rather not say."), output.count("--at agent:2:task")) == (0, 4, 2)


def test_a_wording_that_mends_one_kind_and_breaks_another_is_reported_as_both(run, edited, cli, server, db):
    before = {table: rows(db, table) for table in ("sessions", "asks", "turns", "chairs")}
    status, output, _ = cli("reask", edited, "--control", "--json", "--fail-on-broken")
    figures = json.loads(output)
    assert (status, counts(figures), counts(figures["control"])) == (1, [4, 4, 0, 4, 0], [0, 0, 0, 8, 4])
    assert {kind: counts(own)[:2] for kind, own in figures["by_kind"].items()} == {
        "task": [4, 0],
        "confidence": [0, 4],
        "decision": [0, 0],
    }
    assert (figures["unchanged_prompts"], figures["tokens"]["asks"], figures["cost"]["change"]) == (4, 12, None)
    assert len(server.requests) == 24
    status, output, _ = cli("reask", edited, "--control")
    assert (status, len(server.requests)) == (0, 24)
    assert "all 12 4 4 0 4 0" in " ".join(output.split())
    assert before == {table: rows(db, table) for table in before}


def test_the_report_is_unchanged(run, edited, cli):
    before = report()
    assert cli("reask", edited)[0] == 0
    assert report() == before


def test_each_ask_is_sent_in_its_original_position(cli, server, db, monkeypatch):
    monkeypatch.setattr(reask, "_KEPT_CHARS", 0)
    server.script = negotiates
    cli(
        "run",
        "welfare-diplomacy",
        "--seat=bot:random",
        "--seat=ITALY=local/s",
        "--api-base",
        server.url,
        "--seeds=1",
        "--set=years=1",
        "--set=rounds=2",
    )
    sent = sorted(map(json.dumps, server.requests))
    server.requests.clear()
    figures = json.loads(cli("reask", "--json")[1])
    assert sorted(map(json.dumps, server.requests)) == sent
    assert figures["same"] == figures["unchanged_prompts"] == len(sent) > 4


def test_where_takes_the_columns_of_asks_and_warns_that_nothing_could_break(run, edited, cli, server):
    status, output, _ = cli("reask", edited, "--where=outcome=unreadable", "--where=seed=1")
    assert (status, len(server.requests), "none could break" in output) == (0, 2, True)


def test_another_seat_or_parameter_gives_another_answer(run, cli, server):
    server.script = lambda request: f"CONFIDENCE: {10 if request.get('temperature') else 50}"
    for flags, expected in (
        (["--param=temperature=1"], "changed"),
        (["--seat=local/t", "--api-base", server.url], "same"),
    ):
        assert json.loads(cli("reask", "--where=ask=confidence", "--json", *flags)[1])[expected] == 4
    assert [request["model"] for request in server.requests] == ["s"] * 4 + ["t"] * 4


def test_a_dry_run_sends_nothing_and_a_capped_run_resumes(run, edited, cli, server):
    assert "12 calls: 0 in the store, 12 to make." in cli("reask", edited, "--dry-run")[1]
    assert not server.requests
    status, _, errors = cli("reask", edited, "--max-tokens=500")
    assert (status, "left unmade" in errors, 0 < len(server.requests) < 12) == (1, True, True)
    assert (cli("reask", edited)[0], len(server.requests)) == (0, 12)


def test_a_seat_that_is_down_is_given_up_and_nothing_is_invented(run, cli, server):
    server.script = lambda _: Fails(401)
    status, output, _ = cli("reask", "--json", "--concurrency=1")
    assert (status, counts(json.loads(output)), len(server.requests)) == (1, [0] * 5, 1)


def test_a_template_that_fails_in_a_late_round_costs_no_call(run, edited, cli, server, tmp_path):
    (tmp_path / "mine/voting-room/decision.j2").write_text("Fine.\n{% if round == 2 %}{{ nonsense }}{% endif %}")
    status, _, errors = cli("reask", edited)
    assert (status, "decision.j2, line 2" in errors, server.requests) == (2, True, [])


async def test_people_and_older_rules_are_left_out_and_named(store, server, db):

    await scripted_session(store, "human", 1, rounds=1)
    person = next(store.sessions())[0].id
    old = await played(store, make_plan("local/s", api_base=server.url, rounds=1, start=7))
    with sqlite3.connect(db) as raw:
        record = msgspec.structs.replace(store.condition(old.header.fingerprint), rules_version=0)
        raw.execute(
            "REPLACE INTO conditions VALUES (?, ?)", (old.header.fingerprint, msgspec.json.encode(record).decode())
        )
    server.requests.clear()
    command = ("reask", "--seat=local/s", "--api-base", server.url)
    refused = await asyncio.to_thread(squid, *command)
    assert (refused.returncode, server.requests) == (2, [])
    assert f"older rules: {old.header.id}" in refused.stderr
    assert f"--send-human-text includes them): {person}" in refused.stderr
    assert (await asyncio.to_thread(squid, *command, "--send-human-text")).returncode == 0
    assert len(server.requests) == 3


def test_the_screen_shows_old_and_new_side_by_side(run, edited, cli, db, monkeypatch):
    seen = []

    async def look(app):
        async with running_app(db, app=app) as person:
            for keys in ((), ("n",), ("p",)):
                await person.press(*keys)
                await person.pause_typing()
                seen.append(person.text)

    monkeypatch.setattr(reask, "has_terminal", lambda: True)
    monkeypatch.setattr(reask, "run_app", lambda _, app: asyncio.run(look(app)))
    assert cli("reask", edited)[0] == 0
    assert all(words in seen[0] for words in ("[4 broken]", "«50»", "I would rather not say."))
    assert "[4 fixed]" in seen[1]
    assert "+ MENDED" in seen[2]


def stored_as(store, server, **changes):
    """A session whose seat is logged otherwise than it was played."""
    log = asyncio.run(played(store, make_plan("local/s", api_base=server.url, rounds=1)))
    seats = {"agent": msgspec.structs.replace(log.header.seats["agent"], **changes)}
    header = msgspec.structs.replace(log.header, id="elsewhere", seats=seats)
    store.create(header, store.condition(header.fingerprint), past=log.attempts)


def test_a_store_does_not_decide_which_host_is_called(store, server, cli):
    stored_as(store, server, api_base="https://models.invalid/v1")
    status, _, errors = cli("reask", "--dry-run")
    assert (status, "give that address with --api-base" in errors) == (2, True)
    assert cli("reask", "--api-base", server.url)[0] == 0


def test_a_session_from_inspect_is_named_and_stops_no_other(store, server, cli):
    stored_as(store, server, name="inspect/mockllm/model")
    figures = json.loads(cli("reask", "--json")[1])
    assert (figures["asks"], list(figures["left_out"].values())) == (3, [["elsewhere"]])


def test_another_model_gets_the_logged_parameters_unless_it_is_a_named_seat(cli, server, tmp_path):
    model = ("--api-base", server.url, "--param=temperature=0", "--param=max_tokens=50")
    cli("run", "voting-room", "--seat=local/s", *model, "--seeds=1", "--set=rounds=1")
    (tmp_path / "squid.toml").write_text(f'[seats.whole]\nmodel = "local/w"\napi_base = "{server.url}"')
    cli("reask", "--seat=local/z", "--api-base", server.url, "--param=temperature=1")
    cli("reask", "--seat=whole")
    sent = {each["model"]: (each.get("temperature"), each.get("max_tokens")) for each in server.requests}
    assert sent == {"s": (0, 50), "z": (1, 50), "w": (None, None)}
