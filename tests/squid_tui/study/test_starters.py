"""What `study init` writes for each game, and what `study check` says of Prolific and pay."""

import re
from pathlib import Path

import pytest

from squid_tui.study.loading import load_study
from squid_tui.study.plans import PRACTICE, unscored_plan
from squid_tui.study.slots import AssignedGame
from squid_tui.study.steps import Consented, Ended
from squid_tui.study.warnings import cautions
from tests.support.studies import PROLIFIC, edit_study, open_admission, write_study

OWN_WORDS = {"voting-room": "vote", "signal-game": "which action", "welfare-diplomacy": "centres", "commons": "lake"}


def written():
    return "".join(Path(name).read_text("utf-8") for name in ("study.toml", "consent.txt", "debrief.txt"))


def warned(db):
    return " ".join(cautions(load_study(Path("study.toml")), Path(), db))


@pytest.mark.parametrize("game", OWN_WORDS)
def test_a_starter_borrows_nothing_from_another_game(commons, game):
    load_study(write_study(game))
    assert [each for each, words in OWN_WORDS.items() if words in written()] == [game]


@pytest.mark.parametrize(("game", "values"), [("commons", {}), ("signal-game", {"seeds": 1})])
def test_a_starter_passes_the_check(commons, cli, game, values):
    status, output, _ = cli("study", "check", write_study(game, **values))
    assert status == 0 and "is valid, with 3 warnings" in output


@pytest.mark.parametrize(
    ("before", "line", "words"),
    [
        ("abandoned_minutes", "practice = 1", "no practice game"),
        ("withdrawal =", "per_point = 1\ncap = 1", "incentive"),
    ],
)
def test_what_a_game_with_rules_alone_cannot_do_is_refused_by_name(commons, cli, before, line, words):
    path = write_study("commons")
    path.write_text(path.read_text().replace(before, f"{line}\n{before}"))
    status, _, errors = cli("study", "check")
    assert status == 2 and words in errors


@pytest.mark.parametrize("game", ["voting-room", "signal-game", "welfare-diplomacy"])
def test_a_korean_starter_gives_participants_and_models_korean(cli, db, game):
    assert cli("study", "init", "--game", game, "--language", "ko")[0] == 0
    study = load_study(Path("study.toml"))
    name, file = next(iter(study.conditions)), study.file
    practice = unscored_plan(study, AssignedGame(name, 1), PRACTICE, 1).condition
    assert study.condition(name).settings.language == practice.settings.language == "ko"
    questions = [each.text for each in (*file.before, *file.after, *file.comprehension.questions)]
    paragraphs = f"{study.consent}\n\n{study.debrief}".split("\n\n")
    assert all(
        re.search("[가-힣]", each) for each in [*questions, *paragraphs, study.condition(name).settings.incentive]
    )
    assert "Have a speaker check" in written() and "does not seem" not in warned(db)


def test_a_language_that_is_unknown_or_set_in_the_wrong_place_is_refused(cli):
    path = write_study(language='"kr"')
    assert "use en or ko" in cli("study", "check")[2]
    edit_study(path, language='"en"', rounds='1\nlanguage = "ko"')
    assert "Set study.language instead" in cli("study", "check")[2]


def test_prolific_without_keys_or_a_second_try_is_warned_of_and_a_wrong_key_file_refused(cli, db):
    path = write_study(tries=1, more=PROLIFIC)
    assert "prolific.keys is not set" in warned(db) and "two tries" in warned(db)
    edit_study(path, 'keys = "keys.json"')
    assert "Cannot read keys.json" in cli("study", "check")[2]
    for text in ("", "<html>", "[]", '{"keys": []}', '{"keys": [{"kty": "RSA"}]}', '{"keys": [1]}'):
        Path("keys.json").write_text(text)
        status, _, errors = cli("study", "check")
        assert status == 2 and "holds no usable key" in errors


def test_pay_that_is_low_for_the_pilots_median_time_is_warned_of(store, db):
    path = write_study()
    admission = open_admission(store, path, pilot=True)
    assert "an hour" not in warned(db)
    for minutes in (10, 40, 50):
        pseudonym = admission.admit_in_lab().pseudonym
        admission.note(pseudonym, Consented(1, 0, [], at="2026-01-01T00:00:00+00:00"))
        admission.note(pseudonym, Ended("completed", at=f"2026-01-01T00:{minutes}:00+00:00"))
    assert re.search(r"40\.0 minutes.*£4\.50 an hour.*a base of £4\.00", warned(db))
    edit_study(path, base=4)
    assert "an hour" not in warned(db)
