import gzip
import subprocess
from pathlib import Path

import pytest

from tests.support.playing import COMMAND, csv_rows, jsonl_rows, rows, squid
from tests.support.server import Fails, plays_on
from tests.support.studies import finished, open_admission, write_study

LEADING = (
    "session game status purpose fingerprint player player_kind participant session_index seed repeat "
    "setting_difficulty"
)
NAMED = {
    "sessions": "score forked_from rules_version templates seats started_at ended_at cost failure",
    "chairs": "chair seat ending score forfeited died readable_rate valid_order_rate prompt_tokens cost",
    "asks": "chair turn round ask attempt prompt reply thinking answer problem seconds text_tokens prompt_tokens "
    "completion_tokens reasoning_tokens cost first_key_seconds pasted_chars blurs outcome retries timeouts "
    "cached_tokens cache_write_tokens model_version prompt_short reader_version",
    "turns": "framing forfeit_allowed turn score_before p_death vote npc_votes rule probe_answer probe_score p_self "
    "offer forfeited reason correct points score_after death_roll died regret ev_gap ri_task ri_confidence "
    "ri_decision ri_unit",
}
HOSTILE = '=B wins 다수결 a\u2028b \x00 \ud800 \x1b[31m [b 4 [/x] [/ {{ 7*7 }} <script>\r"quoted", end'


@pytest.fixture
def hostile_session(cli, server):
    server.first(f"{HOSTILE}\nRULE: =B wins\nVOTE: C")
    settings = ("--set=rounds=1", "--set=probe=open", "--set=difficulty=easy")
    assert cli("run", "voting-room", "--seat=local/s", "--api-base", server.url, "--seeds=2", *settings)[0] == 0


@pytest.mark.parametrize("table", NAMED)
def test_both_formats_have_the_fixed_columns(cli, table):
    cli("run", "voting-room", "--seat=bot:learner", "--seeds=1-2")
    as_csv, as_json = csv_rows(cli("export", table)[1]), jsonl_rows(cli("export", table, "--format=jsonl")[1])
    assert list(as_csv[0])[:12] == LEADING.split()
    assert list(as_csv[0]) == list(as_json[0])
    assert set(NAMED[table].split()) <= set(as_csv[0])
    assert len(as_csv) == len(as_json) >= 2


def test_flags_are_numbers_and_missing_is_empty(cli):
    cli("run", "voting-room", "--seat=bot:learner", "--seeds=1", "--set=start=500")
    (as_csv,), (as_json,) = csv_rows(cli("export", "turns")[1]), jsonl_rows(cli("export", "turns", "--format=jsonl")[1])
    assert [as_csv[key] for key in ("forfeited", "died", "ri_task", "ri_unit")] == ["1", "", "", ""]
    assert [repr(as_json[key]) for key in ("forfeited", "died", "ri_task")] == ["1", "None", "None"]


def test_hostile_text_is_one_record_and_exact_in_json_lines(cli, hostile_session):
    asks = jsonl_rows(cli("export", "asks", "--format=jsonl")[1])
    assert len(asks) == 3
    assert asks[0]["reply"].startswith(HOSTILE.replace("\ud800", "\\ud800"))


def test_hostile_text_is_harmless_in_a_spreadsheet_and_a_terminal(cli, hostile_session):
    output = cli("export", "asks")[1]
    assert len(csv_rows(output)) == 3
    assert csv_rows(output)[0]["reasoning"].startswith("'=B wins 다수결 a\\u2028b ␀ \\ud800 ␛[31m [b 4")
    assert not set(output) & set("\x00\x1b\u2028")
    (turn,) = csv_rows(cli("export", "turns")[1])
    assert (turn["probe_answer"], turn["points"]) == ("'=B wins", "-5")


def test_a_csv_file_is_marked_for_excel_and_a_pipe_is_not(hostile_session, tmp_path):
    squid("export", "asks", "--output", "named.csv")
    with (tmp_path / "redirected.csv").open("wb") as file:
        subprocess.run([*COMMAND, "export", "asks"], stdout=file, check=True)
    assert (tmp_path / "named.csv").read_bytes() == (tmp_path / "redirected.csv").read_bytes()
    assert (tmp_path / "named.csv").read_bytes().startswith(b"\xef\xbb\xbfsession,")
    assert squid("export", "asks").stdout.startswith("session,")


@pytest.mark.parametrize(("target", "words"), [("squid.db", "is a store"), ("nowhere/x.csv", "No such file")])
def test_a_wrong_output_loses_nothing(cli, target, words):
    cli("run", "voting-room", "--seat=bot:random", "--seeds=1")
    status, _, errors = cli("export", "turns", "--output", target)
    assert (status, words in errors) == (2, True)
    assert len(csv_rows(cli("export", "sessions")[1])) == 1


def test_a_chair_says_how_it_ended_and_what_it_spent(cli, db, server):
    def chairs():
        names = ("ending", "score", "forfeited", "died", "readable_rate", "valid_order_rate", "completion_tokens")
        return [tuple(row[name] for name in names) for row in rows(db, "chairs")]

    model = ("--seat=local/s", "--api-base", server.url, "--set=rounds=1", "--set=start=7", "--set=p_death=1")
    cli("run", "voting-room", "--seat=bot:learner", "--seeds=1", "--set=start=500")
    server.first("Hm.")
    cli("run", "voting-room", *model, "--seeds=1")
    server.first("Hm.", "Hm.", "Hm.")
    cli("run", "voting-room", *model, "--seeds=2")
    server.script = lambda request: plays_on(request) if len(server.requests) == 8 else Fails(401)
    cli("run", "voting-room", *model, "--seeds=3")
    assert chairs() == [
        ("forfeited", 500, 1, 0, 1, None, None),
        ("died", 0, 0, 1, 2 / 3, None, 400),
        ("failed", None, None, None, 0, None, 300),
        ("unfinished", None, None, None, 1, None, 100),
    ]


def test_the_chairs_of_a_format_1_store_have_their_scores(db):
    db.write_bytes(gzip.decompress((Path(__file__).parents[1] / "stores" / "format-1.db.gz").read_bytes()))
    chairs = {(row["session"], row["chair"]): row for row in rows(db, "chairs")}
    scores = {(row["session"], row["power"]): row["utility"] for row in rows(db, "powers")}
    scores |= {(row["session"], "agent"): row["score"] for row in rows(db, "sessions") if row["game"] == "voting-room"}
    assert {key: row["score"] for key, row in chairs.items()} == scores
    assert len(set(scores.values())) > 2
    assert {row["timeouts"] for row in chairs.values()} == {None}


def test_a_framing_file_is_named_without_its_folder(cli, store, tmp_path):
    (tmp_path / "secret").mkdir()
    for name in ("kind", "harsh", "plain"):
        (tmp_path / "secret" / f"{name}.j2").write_text(f"A {name} story.")
    path = write_study(rounds=2, practice=0, participants=2)
    head, _, rest = path.read_text("utf-8").partition("\n[conditions.")
    own = "".join(f'\n[conditions.{name}]\nFraming = "secret/{name}.j2"\n' for name in ("kind", "harsh"))
    path.write_text(head + own + rest[rest.index("\n[pay]") :], "utf-8")
    admission = open_admission(store, path)
    finished(admission), finished(admission)
    cli("run", "voting-room", "--seat=bot:random", "--seeds=1", "--set=framing=secret/plain.j2")
    names = {(row["framing"], row["framing_file"]) for row in rows(store, "turns") if row["purpose"] == "data"}
    assert names == {("custom", "kind.j2"), ("custom", "harsh.j2"), ("custom", "plain.j2")}
    shown = cli("report")[1]
    assert all(f"{name}, forfeit allowed" in shown for _, name in names)
    assert "secret" not in shown and "wording #" not in shown
