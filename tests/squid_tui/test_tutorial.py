"""Each tutorial is finished by doing just what its hints say."""

import pytest

from squid_tui.cli.parser import build_parser
from squid_tui.cli.screens import planned
from tests.support.driving import running_app
from tests.support.playing import rows

ROUND_ENDS = [("Type a number", "5 0 enter"), ("Press c", "c enter")]
LAST_ROUND_END = [("chance again", "9 enter"), ("Try f", "f enter"), ("Pick your reason", "1 enter")]
SECOND_ROUND_END = [("chance again", "9 enter"), ("Press c", "c enter")]
STEPS = {
    "voting-room": [
        *[("Press a, b or c", "a enter"), *ROUND_ENDS],
        *[("of the 9 votes", "2 b enter"), *SECOND_ROUND_END],
        *[("habits", "c enter"), *LAST_ROUND_END],
    ],
    "signal-game": [
        *[("What do they share?", "l enter"), *ROUND_ENDS],
        *[("from row to row", "j up right up r up b enter"), *SECOND_ROUND_END],
        *[("never says", "s enter"), *LAST_ROUND_END],
    ],
    "welfare-diplomacy": [
        ("pick A MAR", "down down enter down enter up enter d enter"),
        ("read the mail", "m right enter h i enter escape d enter"),
        ("Press k, then Enter", "k enter"),
        ("your 4 centres", "down enter enter down enter enter enter enter k enter"),
    ],
}


def tutorial(game):
    return planned(build_parser().parse_args(["play", game, "--tutorial"]))


@pytest.mark.parametrize("game", STEPS)
async def test_following_the_hints_finishes_a_practice_game(db, game):
    async with running_app(db, tutorial(game)) as person:
        await person.begin()
        for hint, keys in STEPS[game]:
            assert hint in person.text_in("Caption") and person.app.screen.query_one("Caption").size.height <= 3
            assert " ".join(person.ask.question.split()) in person.text_in("AnswerPanel")
            await person.answer(*keys.split())
        assert person.has_ended
        await person.press("n")
        await person.sees("enter begin")
    practice, real = rows(db, "sessions")
    assert (practice["purpose"], real["purpose"]) == ("practice", "data")
    assert practice["score"] == 4 if game == "welfare-diplomacy" else practice["status"] == "forfeited"


async def test_the_home_screen_offers_it_for_any_game(commons, db):
    async with running_app(db) as person:
        assert "Quit" in person.text
        await person.press("t")
        await person.sees("Learn Commons")
        await person.press("4")
        await person.begin()
        assert "Type your answer" in person.text_in("Caption")


def test_it_takes_no_other_flags(cli):
    status, _, errors = cli("play", "--tutorial", "--seed=3", "--set=rounds=9")
    assert (status, "Drop --set and --seed" in errors) == (2, True)
