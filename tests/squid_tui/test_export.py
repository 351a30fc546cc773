import subprocess

import pytest

from tests.support.playing import COMMAND, csv_rows, jsonl_rows, squid

LEADING = (
    "session game status purpose fingerprint player player_kind participant session_index seed repeat "
    "setting_difficulty"
)
NAMED = {
    "sessions": "score forked_from rules_version templates seats started_at ended_at cost",
    "asks": "chair turn round ask attempt prompt reply thinking answer problem seconds text_tokens prompt_tokens "
    "completion_tokens reasoning_tokens cost first_key_seconds pasted_chars blurs",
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
