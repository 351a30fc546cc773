import os

import pytest

from tests.support.playing import squid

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
        (("play", "chess"), "use voting-room or welfare-diplomacy"),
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
    (tmp_path / "squid.toml").write_text(content)
    assert_refused(cli("run", "voting-room", "--seat", "a"), words, tmp_path, ["squid.toml"])


def test_a_module_of_the_users_that_hides_ours_is_named(tmp_path):
    (tmp_path / "engine.py").write_text("")
    assert squid("list").returncode == 0
    hidden = squid("list", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert hidden.returncode == 2
    assert "engine.py hides squid-tui's own `engine` package" in hidden.stderr
