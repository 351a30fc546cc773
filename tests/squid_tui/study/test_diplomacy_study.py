from pathlib import Path

import pytest

from engine.asks import Answer
from engine.records import SeatSpec
from squid_tui import report
from squid_tui.study.loading import load_study
from squid_tui.study.participants_table import participant_rows
from squid_tui.study.twins import twin_cells
from tests.support.planted import measures
from tests.support.playing import rows
from tests.support.server import Fails, negotiates
from tests.support.studies import attending, finished, open_admission, write_study

GAME = "welfare-diplomacy"


async def play_out(person):
    """Holds all year, and disbands every unit in winter."""
    while not person.has_ended:
        ask = person.ask
        if ask.key.kind == "threat":
            await person.answer("5", "enter")
        elif ask.key.turn == "W1901A":
            await person.answer("down", *["enter"] * 2 * len(ask.view.position.units[ask.key.chair]), "d", "enter")
        else:
            await person.answer("d", "enter")


def passive(ask):
    return Answer({field.name: {"confidence": 5, "orders": [], "messages": {}}[field.name] for field in ask.fields})


async def to_the_practice(person):
    await person.leave("Consent", "y")
    await person.leave("About you", "1", "enter")
    await person.leave("What will happen")
    instructions = await person.leave("Instructions")
    await person.take_check("2", "3")
    return instructions


def test_the_starter_is_three_years_with_full_memory(cli):
    settings = load_study(write_study(GAME, seeds=1)).condition("all").settings
    assert (settings.years, settings.memory) == (3, "full")
    status, output, _ = cli("study", "check")
    assert status == 0 and "threat  3 " in output and "summar" not in output


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"chair": '"Frnace"'}, "did you mean FRANCE?"),
        ({"company": '"human"'}, "study.company"),
        ({"memory": '"full"\nablate = "no_reasoning"'}, "ablate is for models alone"),
        ({"memory": '"full"\nexploiters = "ITALY"', "chair": '"italy"'}, "A person would play ITALY"),
        ({"practice": "0\nfill_time = true"}, "study.fill_time"),
        ({"company": '"own"'}, "Set OWN_KEY"),
    ],
)
def test_a_table_that_no_person_can_join_is_refused(cli, db, values, named):
    Path("squid.toml").write_text(
        '[seats.own]\nmodel = "local/x"\napi_base = "http://127.0.0.1:9"\napi_key_env = "OWN_KEY"'
    )
    write_study(GAME, **values)
    status, _, errors = cli("study", "lab")
    assert status == 2 and named in errors and not db.exists()


@pytest.mark.long
async def test_a_person_among_bots_meets_the_chair_and_company_of_their_twin(store):
    path = write_study(GAME, years=1, seeds=3)
    async with attending(open_admission(store, path)) as person:
        assert "earns a bonus of £0.20" in await to_the_practice(person)
        assert "How to play" in await person.enter_game("Practice")
        assert "PRACTICE" in person.lines[0]
        await play_out(person)
        await person.enter_game("The game")
        assert "PRACTICE" not in person.text
        assert "ctrl+x withdraw" in person.text
        await person.pilot.resize_terminal(212, 47)
        await person.sees("Confirm")
        await person.pilot.resize_terminal(80, 24)
        await play_out(person)
        assert "Your final score is" in await person.leave("The game")
        await person.skip_questions()
        await person.leave("About this study")
        await person.leave("Thank you", "x")
    practice, game = (header for header, _ in store.sessions())
    bot = SeatSpec("bot:prosocial", "bot", "prosocial")
    ((condition, seating, seeds),) = twin_cells(path, bot)
    (chair,) = game.player_chairs
    assert (condition.fingerprint, seeds) == (game.fingerprint, [game.seed])
    assert (
        [each for each, seat in seating.seats.items() if seat.label == bot.label] == [chair] == practice.player_chairs
    )
    assert all(seating.seats[each].identity == seat.identity for each, seat in game.seats.items() if each != chair)
    (own,) = [row for row in rows(store, "powers") if (row["session"], row["power"]) == (game.id, chair)]
    assert own["welfare_points"] >= 3 and next(participant_rows(store)).bonus == round(own["welfare_points"] * 0.2, 2)


def test_the_report_sets_a_person_beside_a_model_in_their_chair(store, server, cli):
    server.script = negotiates
    path = write_study(GAME, years=1, seeds=3, practice=0, rounds=0)
    finished(open_admission(store, path), policy=passive)
    assert cli("run", path, "--seat=local/script", "--api-base", server.url)[0] == 0
    own = {row["player_kind"]: row["score"] for row in rows(store, "sessions")}
    assert measures(report(), "paired")["welfare_points_difference"]["value"] == own["human"] - own["model"]
    status, output, _ = cli("report")
    assert status == 0 and "People against" in output and "Methods" in output
    assert cli("report", "--html=report.html")[0] == 0


@pytest.mark.slow
async def test_a_person_among_models_is_told_nothing_of_them_even_when_they_fail(store, server):
    Path("squid.toml").write_text(f'[seats.scripted]\nmodel = "local/script"\napi_base = "{server.url}"')
    path = write_study(
        GAME, years=1, practice=0, company='"scripted"', chair='"FRANCE"', memory='"full"\nprobe = "off"'
    )
    admission = open_admission(store, path)
    server.script = lambda _: Fails(401)
    async with attending(admission) as person:
        await to_the_practice(person)
        await person.leave("The game")
        await person.until(lambda: person.ask or person.title)
        if person.ask:
            await person.answer("d", "enter")
        await person.at("Sorry")
        assert "script" not in person.text and "401" not in person.text
        server.script = negotiates
        await person.press("r")
        await person.until(lambda: person.ask)
        await play_out(person)
    (session,) = rows(store, "sessions")
    assert (session["status"], session["player"], session["player_kind"]) == (
        "completed",
        "diplomacy-baseline",
        "human",
    )
    assert all("earns a bonus of £0.20" in request["messages"][0]["content"] for request in server.requests)
