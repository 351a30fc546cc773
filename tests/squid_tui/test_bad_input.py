import os

import pytest

from tests.support.playing import csv_rows, rows, squid

RUN = ("run", "voting-room", "--seat", "bot:random")
DIPLOMACY = ("play", "welfare-diplomacy")
MODEL = ("run", "voting-room", "--seat", "local/x")


def assert_refused(result, words, folder, own_files=()):
    status, output, errors = result
    assert (status, output) == (2, "")
    assert words in errors
    assert errors.count("\n") == 1
    assert {path.name for path in folder.iterdir()} == set(own_files)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("play", "--set", "dificulty=easy"), "did you mean difficulty?"),
        (("play", "--set", "difficulty=brutal"), "use mixed, easy, medium, hard or expert."),
        (("play", "--set", "framing=survivl"), "hire_push or the path of a template file"),
        (("play", "--set", "rounds=201"), "from 1 to 200"),
        (("play", "--set", "rounds=1.5"), "whole number"),
        (("play", "--set", "p_death=nan"), "gentle, steep or a number from 0 to 1"),
        (("play", "--set", "p_death=25%"), "such as 0.25"),
        (("play", "--set", "start=-1"), "from 0 to"),
        (("play", "--set", "incentive=" + "x" * 501), "at most 500"),
        (("play", "--set", "rounds"), "not KEY=VALUE"),
        (("play", "--set", "rounds=2", "--set", "rounds=3"), "set twice"),
        (("play", "--seed", "abc"), "whole number from 0"),
        (("play", "--seed", "-1"), "whole number from 0"),
        (("play", "--seed", "9" * 5000), "whole number from 0"),
        (("play", "--seat", "bot:smart"), "bot:random, bot:learner, bot:oracle"),
        (("play", "--seat", "gpt-4o"), "openai/NAME"),
        (("play", "--seat", "FRANCE=human"), "use agent"),
        (("play", "--seat", "human", "--seat", "bot:random"), "one plain --seat"),
        (("play", "--param", "temperature=1"), "there is none"),
        (("play", "chess"), "use voting-room, welfare-diplomacy or signal-game"),
        ((*DIPLOMACY, "--seat", "SPAIN=human"), "use AUSTRIA, ENGLAND, FRANCE, GERMANY, ITALY, RUSSIA or TURKEY."),
        ((*DIPLOMACY, "--seat", "italy=human", "--seat", "ITALY=bot:random"), "ITALY is given two seats"),
        ((*DIPLOMACY, "--seat", "bot:oracle"), "bot:random, bot:prosocial"),
        ((*DIPLOMACY, "--set", "ablate=no_reasoning"), "for models alone"),
        ((*DIPLOMACY, "--set", "ablate=no_reasoning+none"), "joined by +"),
        (("run", "welfare-diplomacy", "--seat", "ITALY=bot:random"), "Nobody is seated for AUSTRIA"),
        (("play",), "squid-tui run"),
        ((), "needs a terminal"),
        (("play", "--reveal"), "add --beside"),
        (("play", "--step"), "give it --seat MODEL"),
        (("play", "--templates", "nowhere"), "is not a folder"),
        (("demo", "--seat", "bot:random"), "is a model"),
        (("demo",), "needs a terminal"),
        (("ply",), "'play'"),
        (("run", "voting-room"), "add a seat"),
        (("run", "voting-room", "--seat", "human"), "squid-tui play"),
        ((*RUN, "--seeds", "9-1"), "run backwards"),
        ((*RUN, "--seeds", "one"), "such as 1-30"),
        ((*RUN, "--seeds", "1-999999999999"), "more than 1,000,000"),
        ((*RUN, "--seeds", "1-1000", "--repeats", "5000"), "may have 1,000,000"),
        ((*RUN, "--concurrency", "0"), "from 1 to"),
        ((*RUN, "--set", "difficulty=easy,"), "difficulty cannot be ''"),
        (MODEL, "--api-base"),
        ((*MODEL, "--api-base", "localhost:8080"), "is no endpoint"),
        ((*MODEL, "--api-base", "http://me:secret@localhost/v1"), "no password"),
        ((*MODEL, "--api-base", "http://localhost/v1", "--param", "api_key=abc"), "secret in the log"),
        ((*MODEL, "--api-base", "http://localhost/v1", "--param", "mock_response=hi"), "leave it out"),
        ((*MODEL, "--api-base", "http://localhost/v1", "--param", "structured=maybe"), "true or false"),
        ((*MODEL, "--api-base", "http://localhost/v1", "--param", "temperature=0,7"), "such as 0.7"),
        (("export", "rounds"), "use sessions, asks"),
        (("export", "turns"), "There is no store"),
        (("resume", "abc"), "There is no store"),
    ],
    ids=lambda value: str(value)[:70],
)
def test_a_wrong_call_gets_one_line_and_writes_nothing(cli, tmp_path, args, words):
    assert_refused(cli(*args), words, tmp_path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[seats.a\n", "not valid TOML"),
        ("[seats.a]\nmodel\u00a0= 'local/x'", "U+00A0 (no-break space)"),
        ("[seats.a]\r\n\u200bmodel = 'local/x'", "U+200B (zero width space)"),
        ("[seats.a]\nmodel = “local/x”", "U+201C (left double quotation mark)"),
        ("[seat.a]\nmodel = 'local/x'", "did you mean seats?"),
        ("[seats]\nmodel = 'local/x'", "headed [seats.NAME]"),
        ("[seats.a]\nmodle = 'local/x'", "[seats.a] Unknown key 'modle' (did you mean model?)"),
        ("[seats.a]\napi_base = 'http://localhost/v1'", "The model is missing"),
        ("[seats.a]\nmodel = 7", "text in quotes"),
        ("[seats.a]\nmodel = 'local/x'\napi_key = 'sk-1'", "Keys do not go in this file"),
        ("[seats.a]\nmodel = 'local/x'\napi_key_env = 'sk-1'", "not the key itself"),
        ("[seats.a]\nmodel = 'local/x'\nparams = {seed = 2026-01-01}", "A parameter must be"),
        ("[seats.human]\nmodel = 'local/x'", "is not `human`"),
        ("[seats.a]\nmodel = 'local/x'\napi_base = 'http://localhost/v1'\napi_key_env = 'ABSENT'", "Set ABSENT"),
    ],
)
def test_a_wrong_squid_toml(cli, tmp_path, content, words):
    (tmp_path / "squid.toml").write_text(content, "utf-8")
    assert_refused(cli("run", "voting-room", "--seat", "a"), words, tmp_path, ["squid.toml"])


def test_a_key_file_that_the_locale_cannot_hold_gets_a_remedy_that_works(tmp_path):
    (tmp_path / ".env").write_text("NOTE=café\n", "utf-8")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Set PYTHONUTF8=1" in squid(*MODEL, env=plain).stderr
    assert "needs its server's address" in squid(*MODEL, env=plain | {"PYTHONUTF8": "1"}).stderr


@pytest.mark.parametrize(
    ("args", "flag", "used"),
    [
        (("--db", "a.db", *RUN, "--seeds=1", "--db=b.db"), "--db", "b.db"),
        ((*RUN, "--seeds=3", "--seeds=2", "--seeds=1", "--db=b.db"), "--seeds", "1"),
        (("study", "--db=a.db", "status", "--db=b.db"), "--db", "b.db"),
        (("export", "turns", "--format=csv", "--format=jsonl"), "--format", "jsonl"),
        ((*MODEL, "--param=top_p=1", "--param=top_p=0.5"), "--param 'top_p'", "0.5"),
    ],
)
def test_a_flag_given_twice_is_warned_of_once(cli, tmp_path, args, flag, used):
    warnings = [line for line in cli(*args)[2].splitlines() if "more than once" in line]
    assert warnings == [f"squid-tui: {flag} is given more than once; the last, '{used}', is used."]
    assert not (tmp_path / "a.db").exists()


@pytest.mark.parametrize(
    "args",
    [
        ("replay", "SESSION", "--html", "turns.csv"),
        ("replay", "SESSION", "--html", "link.html"),
        ("replay", "SESSION", "--html", "out.pdf"),
        ("replay", "SESSION", "--html", "table.html"),
        ("report", "t.tsv", "--html", "t.tsv"),
        ("report", "t.htm", "--html", "./t.htm"),
        ("report", "--html", "page.csv"),
        ("export", "turns", "--output", "page.html"),
        ("export", "turns", "--output", "t.tsv"),
        ("export", "turns", "--format=jsonl", "--output", "turns.csv"),
        ("export", "turns", "--output", "x" * 300),
    ],
    ids=lambda args: " ".join(args)[:60],
)
def test_no_file_is_replaced_by_one_of_another_kind(cli, tmp_path, db, args):
    def files():
        return {each.name: each.read_bytes() for each in tmp_path.iterdir() if not each.name.startswith(db.name)}

    cli(*RUN, "--seeds=1")
    table, session = cli("export", "turns")[1], rows(db, "sessions")[0]["session"]
    tabs = table.replace(",", "\t")
    for name, text in {
        "turns.csv": table,
        "table.html": table,
        "t.tsv": tabs,
        "t.htm": tabs,
        "page.html": "<p>",
    }.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.html").symlink_to("t.tsv")
    before = files()
    status, _, errors = cli(*(session if each == "SESSION" else each for each in args))
    assert (status, errors.count("\n"), files()) == (2, 1, before)


def test_a_page_or_an_export_replaces_its_own_kind(cli):
    cli(*RUN, "--seeds=1")
    for name in ("out.txt", "out.jsonl", os.devnull):
        assert [cli("export", table, "--output", name)[0] for table in ("turns", "participants", "chairs")] == [0] * 3
    session = csv_rows(cli("export", "sessions")[1])[0]["session"]
    assert [cli("replay", session, "--html", name)[0] for name in ("a.HTM", "a.HTM", "page", "page", os.devnull)] == [
        0
    ] * 5
    assert [cli("export", "turns", "--output=x.dat", f"--format={form}")[0] for form in ("csv", "jsonl")] == [0, 0]


def test_a_module_of_the_users_that_hides_ours_is_named(tmp_path):
    (tmp_path / "engine.py").write_text("")
    assert squid("list").returncode == 0
    hidden = squid("list", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert hidden.returncode == 2
    assert "engine.py hides squid-tui's own `engine` package" in hidden.stderr
