import asyncio
import csv
import io
import re
import sqlite3
from contextlib import closing
from decimal import Decimal

import msgspec
import pytest

from engine.asks import AskKey
from engine.condition import Condition
from engine.records import SeatSpec
from squid_tui.sessions.forks import fork
from squid_tui.study.file import Pay
from squid_tui.study.participants_table import participant_rows
from squid_tui.study.pay import bonus
from tests.support.playing import played, rows, steady
from tests.support.studies import PROLIFIC, consenting, edit_study, finished, open_admission, write_study

SECRET = "소수가 이긴다 my-own-words"


@pytest.fixture
def path():
    """A forfeit in round 1 keeps 40 points, which earn £0.80."""
    return write_study(rounds="2\nstart = 40", practice=0, more=PROLIFIC)


@pytest.fixture
def admission(store, path):
    return open_admission(store, path)


def through_prolific(admission, person):
    return admission.admit_prolific(person, "s1", f"submission of {person}")


def funnel(output):
    lines = (re.split(r"\s{2,}", line) for line in output.splitlines())
    return {label: figures for label, *figures in lines if len(figures) == 3}


def test_the_bonus_is_capped_for_each_game_and_exact():
    assert bonus(Pay(per_point=0.015, cap=1), [1, 35, 500]) == Decimal("0.02") + Decimal("0.53") + 1


def test_status_gives_the_funnel_by_condition_and_leaves_out_pilots(cli, store, path, admission):
    finished(open_admission(store, path, pilot=True))
    finished(admission), finished(admission)
    withdrawn = finished(admission, until="game 1")
    admission.end(withdrawn.pseudonym, "withdrawn")
    admission.end(admission.admit_in_lab().pseudonym, "declined")
    admission.issue_links(2)
    status, output, errors = cli("study", "status")
    table, own = funnel(output), ["1", "0"] if withdrawn.conditions == "neutral" else ["0", "1"]
    assert (status, errors) == (0, "") and "2 of 40 completed" in output
    assert (table["arrived"][2], table["consented"][2], table["passed the check"][2]) == ("4", "3", "3")
    assert table["completed"] == ["1", "1", "2"] and table["withdrawn"] == [*own, "1"]
    assert float(table["median minutes"][2]) < 1
    assert "1 pilot, 2 unopened links" in output


def test_flags_follow_the_files_thresholds_and_exclude_nobody(cli, store, path, admission):
    quit = steady(forfeit_in=1)
    finished(admission, policy=quit)
    pasting = finished(admission, policy=quit, pasted_chars=13)
    finished(admission, policy=quit, blurs=2, seconds=0.2)
    output = cli("study", "status")[1]
    assert "pasting: 52 characters" in output and "leaving: 8 times; fast: 100% of answers" in output
    assert [(row.flags, row.excluded) for row in participant_rows(store)] == [
        ([], False),
        (["pasting"], False),
        (["leaving", "fast"], False),
    ]

    edit_study(path, blurs=9, fast_seconds=0.1)
    path.write_text(path.read_text().replace("\n[exclude]", f'\n[exclude]\n{pasting.pseudonym} = "Pasted."\np-x = "?"'))
    _, output, errors = cli("study", "status")
    assert f"{pasting.pseudonym} is excluded" in output and "2 of 40 completed" in output and "'p-x'" in errors
    assert [(row.flags, row.excluded_because) for row in participant_rows(store)] == [
        ([], None),
        (["pasting"], "Pasted."),
        ([], None),
    ]
    assert pasting.consent.slot in [consenting(admission).consent.slot for _ in range(2)]
    assert "Recorded" not in cli("study", "status")[1]


def test_bonuses_list_each_person_once_and_odd_ids_stay_text(cli, store, path, admission):
    ids = ["5f1a2b3c", "; rm x", "../x", "=1+1", "victim,99"]
    for person in ids:
        finished(admission, through_prolific(admission, person), steady(forfeit_in=1))
        through_prolific(admission, person)
    admission.end(
        finished(admission, through_prolific(admission, "gone"), until="game 1 result").pseudonym, "withdrawn"
    )
    finished(admission, through_prolific(admission, "slow"), until="game 1")
    finished(admission, policy=steady(forfeit_in=1))
    pilots = open_admission(store, path, pilot=True)
    finished(pilots, through_prolific(pilots, "pilot"), steady(forfeit_in=1))

    status, output, errors = cli("study", "bonuses")
    assert status == 0 and output.startswith("5f1a2b3c,0.80\n")
    expected = [[person.replace("=", "'="), "0.80"] for person in ids]
    assert list(csv.reader(io.StringIO(output))) == [*expected, ["gone", "1.00"]]
    assert "£5.00 in all" in errors and "1 who did not come through Prolific" in errors and "1 who began" in errors
    assert cli("study", "bonuses", "--pilot")[1] == "pilot,0.80\n"
    assert next(participant_rows(store)).pay == 3.80


def test_tables_carry_pseudonyms_only(cli, store, admission):
    person = finished(admission, through_prolific(admission, "5f1a2b3c"))
    tables = [rows(store, name) for name in ("sessions", "asks", "turns")] + [list(participant_rows(store))]
    for text in (*(msgspec.json.encode(table).decode() for table in tables), cli("study", "status")[1]):
        assert person.pseudonym in text and "5f1a2b3c" not in text


def stored_bytes(db):
    return b"".join(file.read_bytes() for file in db.parent.glob("squid.db*"))


@pytest.mark.parametrize("by_pseudonym", [True, False])
def test_erase_leaves_nothing_of_a_person_or_their_forks_in_the_files(cli, store, db, path, admission, by_pseudonym):
    kept = finished(admission, through_prolific(admission, "other-person"), steady(reasoning="other words"))
    person = finished(admission, through_prolific(admission, "=5f1a2b3c"), steady(reasoning=SECRET * 300), typed=SECRET)
    log = store.load(person.games[0].session)
    condition = Condition.from_record(person.study.game, store.condition(log.header.fingerprint))
    for _ in range(2):
        plan = fork(log, AskKey("agent", 1, None, "decision"), condition, seat=SeatSpec("bot:random", "bot", "random"))
        log = asyncio.run(played(store, plan))
        assert SECRET in log.attempts[0].reasoning
    path.write_text(path.read_text().replace("\n[exclude]", f'\n[exclude]\n{person.pseudonym} = "{SECRET}"'))
    cli("study", "status")
    open_admission(store, path)
    traces = [each.encode() for each in ("my-own-words", "소수가", "5f1a2b3c", person.pseudonym)]
    assert all(trace in stored_bytes(db) for trace in traces)
    before = [row for row in rows(store, "asks") if row["participant"] == kept.pseudonym]

    status, output, _ = cli("study", "erase", person.pseudonym if by_pseudonym else "=5f1a2b3c")
    assert status == 0 and "3 sessions" in output
    assert [trace for trace in traces if trace in stored_bytes(db)] == [], "with the store still open elsewhere"
    assert rows(store, "asks") == before
    assert [row.participant for row in participant_rows(store)] == [kept.pseudonym]
    assert {row.erased_from_study for row in participant_rows(store)} == {1}
    status, _, errors = cli("study", "erase", person.pseudonym)
    assert status == 2 and "holds nothing of" in errors


def test_erase_says_so_when_a_reader_keeps_the_text_alive(cli, db, admission, monkeypatch):
    monkeypatch.setattr("engine.store.erasure.BUSY_SECONDS", 0.05)
    person = finished(admission, typed=SECRET)
    with closing(sqlite3.connect(db)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM steps").fetchall()
        status, _, errors = cli("study", "erase", person.pseudonym)
    assert status == 1 and "may still be in its files" in errors
    cli("study", "erase", person.pseudonym)
    assert b"my-own-words" not in stored_bytes(db)


@pytest.mark.parametrize("command", [["status"], ["bonuses"], ["erase", "p-x"]])
def test_without_a_store_the_commands_say_how_to_begin_and_make_none(cli, db, path, command):
    status, _, errors = cli("study", *command)
    assert status == 2 and "study lab" in errors and not db.exists()
