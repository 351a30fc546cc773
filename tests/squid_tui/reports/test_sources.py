"""A store, its exported files, frames, and what a spreadsheet makes of a file all give one report."""

import asyncio
import csv
import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import squid_tui
from engine.store.store import Store
from squid_tui import SquidError, load_table, report
from squid_tui.cli.dispatch import dispatch
from squid_tui.exports.tables import all_tables
from squid_tui.exports.writers import write_csv
from squid_tui.reports.tables import cells, csv_files
from tests.support.planted import measures
from tests.support.scripted import scripted_session

FLAGS = ("forfeited", "forfeit_allowed", "correct", "died")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    db, settings = folder / "squid.db", {"rounds": 3, "stakes": "calibrated", "incentive": "=1 다수결; a, b"}
    with Store(db) as store:
        for who in ("human", "local/s"):
            for seed, framing in enumerate(("pull_only", "pull_push") * 3):
                asyncio.run(scripted_session(store, who, seed, framing=framing, **settings))
    short = {"years": 1, "rounds": 1, "exploiters": ["none", "italy"]}
    squid_tui.run("welfare-diplomacy", "bot:prosocial", seeds="1", settings=short, db=db)
    for table in all_tables():
        assert dispatch(["export", table, "--db", str(db), "--output", str(folder / f"{table}.csv")]) == 0
    return folder


@pytest.fixture
def turns(exported):
    with (exported / "turns.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def saved(rows, *, above="", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    Path("saved.csv").write_bytes((above + text.getvalue()).encode(encoding))
    return "saved.csv"


def edited(rows, change, columns=None):
    names = rows[0]
    return [names] + [
        [change(cell) if columns is None or name in columns else cell for name, cell in zip(names, row, strict=True)]
        for row in rows[1:]
    ]


@pytest.mark.parametrize("ri", ["own", "text_tokens"])
def test_the_store_its_files_and_its_frames_give_one_report(exported, ri):
    db = exported / "squid.db"
    stored = report(db=db, ri=ri)
    assert stored[0]["settings"]["incentive"] == "=1 다수결; a, b"
    assert report(*exported.glob("*.csv"), ri=ri) == stored
    assert report(*(load_table(name, db) for name in all_tables()), ri=ri) == stored
    assert report(*map(pd.read_csv, exported.glob("*.csv")), ri=ri) == stored


def test_a_large_store_is_read_in_another_process_to_the_same_effect(cli, exported, monkeypatch):
    monkeypatch.setattr("squid_tui.cli.report._LARGE_STORE_BYTES", 0)
    assert json.loads(cli("report", "--db", exported / "squid.db", "--json")[1]) == report(db=exported / "squid.db")


@pytest.mark.parametrize("table", ["turns", "powers", "sessions", "asks", "chairs"])
def test_one_table_alone_gives_no_other_number(exported, table):
    def values(found):
        keys = ("group", "player", "settings")
        return {
            (*(str(each[key]) for key in keys), name): figure["value"]
            for each in found
            for name, figure in each["measures"].items()
            if figure["value"] is not None
        }

    alone = values(report(exported / f"{table}.csv"))
    assert len(alone) > 10
    assert alone.items() <= values(report(db=exported / "squid.db")).items()


SPREADSHEETS = {
    "byte order mark and CRLF": lambda rows: saved(rows, encoding="utf-8-sig", lineterminator="\r\n"),
    "semicolons and decimal commas": lambda rows: saved(
        edited(rows, lambda cell: re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell)), delimiter=";"
    ),
    "tabs, all quoted": lambda rows: saved(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
    "TRUE and FALSE": lambda rows: saved(edited(rows, lambda cell: {"1": "TRUE", "0": "FALSE"}.get(cell, cell), FLAGS)),
    "other letter case": lambda rows: saved(
        [[name.upper() for name in rows[0]], *edited(rows, str.upper, ("framing", "status", "setting_stakes"))[1:]]
    ),
    "empty rows and columns": lambda rows: saved([[], *(each for row in rows for each in ([*row, ""], [""] * 9))]),
    "a title": lambda rows: saved(rows, above="Pilot data, May\n\n"),
    "sorted, with NA": lambda rows: saved([rows[0], *edited(rows, lambda cell: cell or "NA")[:0:-1]]),
    "no apostrophes": lambda rows: saved(edited(rows, lambda cell: cell.removeprefix("'"))),
}


@pytest.mark.parametrize("save", SPREADSHEETS.values(), ids=SPREADSHEETS)
def test_a_spreadsheets_file_gives_the_same_report(exported, turns, save):
    assert report(save(turns)) == report(exported / "turns.csv")


def without(rows, column):
    return [[cell for name, cell in zip(rows[0], row, strict=True) if name != column] for row in rows]


BROKEN = {
    "has no column `forfeited`": lambda rows: saved(without(rows, "forfeited")),
    "`framing` (did you mean framin?)": lambda rows: saved([[re.sub("^framing$", "framin", n) for n in rows[0]]]),
    "row 2: `p_self` is '70', but must be a number from 0 to 1": lambda r: saved(edited(r, lambda _: "70", ["p_self"])),
    "`offer` is 'inf'": lambda rows: saved(edited(rows, lambda _: "inf", ["offer"])),
    "row 2: `turn` is empty": lambda rows: saved(edited(rows, lambda _: "", ["turn"])),
    "may be a decimal one or group thousands": lambda rows: saved(edited(rows, lambda _: "1,234", ["ri_task"])),
    "two `turns` rows for turn 1": lambda rows: saved([*rows, rows[1]]),
    "two values of `player`": lambda rows: saved(edited(rows, lambda _: "s", ["session"])[:1] + [
        ["s", *row[1:]] for row in (rows[1], [*rows[1][:5], "other", *rows[1][6:]])
    ]),
    "two columns named `turn`": lambda rows: saved([[*rows[0], "Turn"]]),
    "row 3 has 5 cells": lambda rows: saved([*rows[:2], rows[2][:5]]),
    "is not UTF-8": lambda rows: saved(rows, encoding="utf-16"),
    "has no row of column names": lambda rows: saved(rows[1:]),
    "is not valid CSV": lambda rows: saved([], above=",".join(rows[0]) + '\n"open'),
    "No such file": lambda rows: "absent.csv",
}  # fmt: skip


@pytest.mark.parametrize("words", BROKEN)
def test_a_broken_file_is_refused_with_its_cause(cli, turns, words):
    status, output, errors = cli("report", BROKEN[words](turns))
    assert (status, output) == (2, "")
    assert words in errors


def test_a_measure_names_the_column_that_it_lacks(turns):
    found = measures(report(saved(without(turns, "p_self"))), "condition", "human", framing="pull_only")
    assert (found["brier"]["value"], "`p_self`" in found["brier"]["note"]) == (None, True)
    assert found["score"]["value"] is not None


@pytest.mark.parametrize(("limit", "words"), [("MAX_ROWS", "over 10 rows"), ("MAX_LINE_CHARS", "over 10 characters")])
def test_a_file_past_a_limit_is_refused(exported, monkeypatch, limit, words):
    monkeypatch.setattr(csv_files, limit, 10)
    with pytest.raises(SquidError, match=words):
        report(exported / "turns.csv")


def test_nothing_to_report_is_no_error(cli, store, turns):
    assert report() == report(saved(turns[:1])) == []
    assert "no session to report on" in cli("report")[1]
    assert "no rows under it, is in saved.csv" in cli("report", "saved.csv")[1]
    assert "no rows under it, is in saved.csv" in cli("report", "saved.csv", "--json")[2]


@pytest.mark.parametrize("mark", [" ", "\u00a0", "\u202f", "'"])
@pytest.mark.parametrize(("fraction", "plain"), [("", "1311"), (",5", "1311.5"), (".500", "1311.5")])
def test_digits_grouped_in_threes_are_one_number(turns, mark, fraction, plain):
    def with_ri(text):
        rows = edited(turns, lambda cell: re.sub(r"^(-?\d+)\.(\d+)$", rf"\1{fraction[:1] or '.'}\2", cell))
        return report(saved(edited(rows, lambda _: text, ["ri_task"]), delimiter=";"))

    found = measures(with_ri(f"1{mark}311{fraction}"), "condition", "human", framing="pull_only")
    assert found["ri_task"]["value"] == float(plain)
    with pytest.raises(SquidError, match="must be a number"):
        with_ri(f"13{mark}11")


def test_wrong_arguments_from_python_are_named():
    with pytest.raises(SquidError, match="Table 1 is a list"):
        report([])
    with pytest.raises(SquidError, match="did you mean offer"):
        report(adjust_for="ofer")


@settings(derandomize=True)
@given(st.text("'=-@ \n\r\x1b\u2028a,\"이", max_size=8))
def test_any_name_reads_from_a_file_as_from_the_store(name):
    text = io.StringIO(newline="")
    write_csv(["a", "b"], [{"a": name, "b": 1}], text)
    text.seek(0)
    assert cells.NAME(list(csv.reader(text))[1][0]) == cells.NAME(name)
