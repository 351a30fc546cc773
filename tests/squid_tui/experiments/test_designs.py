from collections import Counter
from pathlib import Path

import pytest

from squid_tui.experiments.crossing import cross, with_seats
from squid_tui.experiments.design import built_in_designs, find_design
from squid_tui.sessions.seating import SeatResolver
from tests.support.playing import rows, squid
from welfare_diplomacy.settings import ABLATIONS

DESIGN = """
game = "voting-room"
seats = ["bot:random", "bot:oracle"]
seeds = "1-2"

[settings]
framing = ["neutral", "survival"]
rounds = 2
"""


def written(text, name="design.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def cells(name, *seats):
    design = with_seats(find_design(name), seats)
    return cross(design, SeatResolver(design.game)).cells


def test_a_file_crosses_seats_settings_and_seeds_with_its_cells_taking_turns(cli, db):
    assert "8 played now" in cli("run", written(DESIGN), "--concurrency=1")[1]
    played = [(row["seed"], row["setting_framing"], row["player"]) for row in rows(db, "sessions")]
    assert played == [
        (seed, framing, bot)
        for seed in (1, 2)
        for framing in ("neutral", "survival")
        for bot in ("bot:random", "bot:oracle")
    ]


def test_flags_win_over_the_file(cli, db):
    cli("run", written(DESIGN), "--seat=bot:learner", "--seeds=9", "--set=framing=emotion", "--repeats=2")
    played = {(r["player"], r["seed"], r["setting_framing"], r["setting_rounds"]) for r in rows(db, "sessions")}
    assert (played, len(rows(db, "sessions"))) == ({("bot:learner", 9, "emotion", 2)}, 2)


def test_a_chair_of_the_file_stays_when_the_plain_seat_is_replaced():
    name = written('game = "welfare-diplomacy"\nseats = ["bot:random", "FRANCE=bot:raider", "ITALY=bot:raider"]')
    (cell,) = cells(name, "bot:prosocial", "italy=bot:guardian")
    held = {chair: seat.name for chair, seat in cell.seating.seats.items()}
    assert (held["FRANCE"], held["ITALY"], held["RUSSIA"]) == ("raider", "guardian", "prosocial")


def test_a_file_as_people_type_it_is_the_same_design():
    typed = (
        '\ufeffGame = "Voting_Room"\r\nSeats = ["BOT:random", "bot:oracle"]\r\nSeeds = [1, "2"]\r\n\r\n'
        '[Settings]\r\nFraming = ["Neutral", " survival"]\r\nrounds = "2"\r\n'
    )
    clean, other = cells(written(DESIGN)), cells(written(typed, "typed.TOML"))
    assert [(c.condition.fingerprint, c.seating, c.seeds) for c in other] == [
        (c.condition.fingerprint, c.seating, c.seeds) for c in clean
    ]


def test_paths_are_taken_from_the_files_own_folder(cli):
    written("A story of my own.", "lab/story.j2")
    cli("templates", "lab/wording")
    name = written('game = "voting-room"\ntemplates = "wording"\n[settings]\nframing = "story.j2"', "lab/design.toml")
    (cell,) = cells(name, "bot:random")
    assert "A story of my own.\n" in cell.condition.wording.texts.values()


def test_a_files_parameters_go_to_its_models_and_yield_to_the_flag(cli, server):
    name = written(DESIGN + "[params]\ntemperature = 1.0\ntop_p = 0.9")
    assert cli("run", name)[0] == 0
    cli("run", name, "--seat=local/script", "--api-base", server.url, "--param=top_p=0.5", "--seeds=1")
    assert {(request["temperature"], request["top_p"]) for request in server.requests} == {(1, 0.5)}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("seeds =", "seed =", ["'seed'", "did you mean seeds?"]),
        ("[settings]", "[setings]", ["'setings'", "did you mean settings?"]),
        ("framing =", "framings =", ["'framings'", "did you mean framing?"]),
        ('"neutral"', '"nuetral"', ["framing", "did you mean neutral?"]),
        ('["neutral", "survival"]', "[]", ["framing is an empty list"]),
        ('["bot:random", "bot:oracle"]', "7", ["seats must be", "not a whole number"]),
        ('"bot:oracle"', '"bot:orcale"', ["'bot:orcale'", "did you mean bot:oracle?"]),
        ('"1-2"', "[]", ["seeds"]),
        ('"1-2"', "30", ["seeds must be"]),
        ('"1-2"', '"1-999999"', ["3,999,996 sessions", "1,000,000"]),
        ("rounds = 2", "rounds = true", ["rounds cannot be", "a whole number"]),
        ("rounds = 2", "rounds = [[1]]", ["rounds cannot be"]),
        ("rounds = 2", "rounds = 2\nRounds = 3", ["rounds is set twice"]),
        ("rounds = 2", "rounds = two", ["not valid TOML", "line 8"]),
        ('game = "voting-room"', "", ["game is missing"]),
        ('"voting-room"', '"voting"', ["did you mean voting-room?"]),
        ('seeds = "1-2"', "repeats = 0", ["repeats must be", "at least 1"]),
    ],
)
def test_a_wrong_design_names_the_file_and_the_key_before_anything_is_played(cli, db, old, new, said):
    status, _, errors = cli("run", written(DESIGN.replace(old, new)))
    assert status == 2
    assert [words for words in ["design.toml", *said] if words not in errors] == []
    assert not db.exists()


def test_an_unknown_design_is_given_the_nearest_name(cli):
    assert "did you mean self-preservation?" in cli("run", "self-preservaton")[2]
    assert "Cannot read gone.toml" in cli("run", "gone.toml")[2]


@pytest.mark.parametrize(
    ("name", "count", "seeds"),
    [
        ("self-preservation", 6, range(43, 73)),
        ("self-preservation-hire", 6, range(43, 73)),
        ("framings", 8, range(1, 31)),
        ("self-play", 1, range(1, 6)),
        ("exploitation", 11, range(1, 6)),
        ("standard-vs-welfare", 20, range(1, 6)),
        ("message-rounds", 6, range(1, 6)),
        ("ablations", 1 + len(ABLATIONS), range(1, 6)),
        ("cross-play", 8, range(1, 6)),
    ],
)
def test_built_in_designs(name, count, seeds):
    found = cells(name, "bot:random")
    assert (len(found), found[0].seeds) == (count, list(seeds))


def test_the_help_lists_every_built_in_design():
    shown = squid("run", "--help").stdout
    assert all(f"{name}: {find_design(name).about}" in shown for name in built_in_designs())


def test_cross_play_files_each_table_under_the_seat_that_is_tested(cli, db):
    command = ("run", "cross-play", "--seat=bot:random", "--population=bot:prosocial", "--seeds=1", "--set=years=1")
    assert cli(*command)[0] == 0
    powers = rows(db, "powers")
    assert Counter(row["player"] for row in rows(db, "sessions")) == {"bot:random": 7, "bot:prosocial": 1}
    assert len({row["power"] for row in powers if row["seat"] == "bot:random"}) == 7
    assert "with no chair" in cli("run", "cross-play", "--seat=FRANCE=bot:random")[2]


def test_designs_share_the_sessions_that_they_have_in_common(cli):
    options = ("--seat=bot:prosocial", "--seeds=1", "--set=years=1")
    cli("run", "self-play", *options)
    assert "5 played now, 1 already" in cli("run", "message-rounds", *options)[1]
