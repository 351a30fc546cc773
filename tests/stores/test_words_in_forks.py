"""A fork holds its parent's words, in its answers and in any edited prompt, and names no participant."""

from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest

from engine.asks import Answer
from engine.forks import ask_at
from engine.models.prompt import as_editable, build_request, edit_name
from engine.records import SeatSpec
from engine.store.erasure import erase, scrub
from engine.wording import Wording
from squid_tui.sessions.forks import fork
from squid_tui.study.tables.erasure import without_person
from tests.support.playing import steady
from tests.support.server import plays_on
from tests.support.studies import finished, open_admission, write_study
from tests.support.tables import played_at_table, table_plan

NAME = "Zebulon"


def policy(ask):
    if ask.key.kind == "talk":
        return Answer({"message": f"I am {NAME}" if ask.key.chair == "agent" else "Hello."})
    return steady(reasoning="I wonder.", forfeit_in=1)(ask)


@pytest.fixture
def person(store):
    admission = open_admission(store, write_study(rounds=1, practice=0))
    return admission, finished(admission, None, steady()).pseudonym


@pytest.fixture
async def forked(store, person):
    """A table with that person, a fork with an edited prompt, and a fork of the fork."""
    plan = table_plan(players=2, rounds=1, talk=1).with_header(participants={"agent": person[1]})
    log = await played_at_table(store, plan, policy)
    key = next(each.key for each in log.attempts if (each.key.chair, each.key.kind) == ("voter2", "task"))
    prompt = build_request(SeatSpec("m", "model", "m"), await ask_at(plan.condition, log, key)).messages
    texts = plan.condition.wording.texts | {edit_name(key): as_editable(prompt) + " Be brief."}
    for _ in range(2):
        log = await played_at_table(store, fork(log, key, replace(plan.condition, wording=Wording(texts))), policy)
    return log.header.id


def withdraw(admission, pseudonym):
    admission.end(pseudonym, "withdrawn")


def files_with_the_name(cli, *flags):
    Path("out.zip").unlink(missing_ok=True)
    assert cli("store", "bundle", "out.zip", *flags)[0] == 0
    with ZipFile("out.zip") as archive:
        return [name for name in archive.namelist() if NAME.encode() in archive.read(name)]


def test_a_bundle_has_them_only_when_asked_and_never_after_a_withdrawal(forked, person, cli):
    assert files_with_the_name(cli) == []
    assert any("edited" in name for name in files_with_the_name(cli, "--include-human-text"))
    withdraw(*person)
    assert files_with_the_name(cli, "--include-human-text") == []
    assert files_with_the_name(cli, "--include-human-text", f"--where=session={forked}") == []


@pytest.mark.parametrize("command", [("reask",), ("annotate", "forfeit-motive")])
def test_no_model_is_sent_them_after_a_withdrawal(forked, person, cli, server, command):
    server.script = lambda request: plays_on(request) if command == ("reask",) else "LABEL: SCORE"
    flags = (f"--where=session={forked}", "--send-human-text", "--api-base", server.url)
    assert cli(*command, "--seat=local/a", *flags)[0] == 0
    assert server.requests
    server.requests.clear()
    withdraw(*person)
    status, _, errors = cli(*command, "--seat=local/b", *flags)
    assert (status, server.requests, "someone who withdrew" in errors) == (2, [], True)


def test_erasure_removes_the_forks_and_their_edited_prompts(forked, person, store):
    erased = erase(store.path, person[1], without_person)
    assert scrub(store.path)
    assert [header.id for header, _ in store.sessions()] == erased.kept
    assert not any(NAME.encode() in path.read_bytes() for path in store.path.parent.glob(f"{store.path.name}*"))
