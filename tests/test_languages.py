"""The built-in games in Korean."""

import re
from pathlib import Path

import pytest
from jinja2 import Environment, meta

from engine.condition import Condition
from engine.dice import Dice
from engine.game import Event
from engine.models.prompt import build_messages
from framings import NAMES
from squid_tui.plugins import find_game
from tests.support.playing import rows

ROOT = Path(__file__).parents[1]
PACKAGES = ("engine", "engine/survival", "framings", "voting_room", "signal_game", "welfare_diplomacy")
ORIGINALS = sorted(path for package in PACKAGES for path in (ROOT / package / "templates").glob("*.j2"))
# Values, and the names of fields, are English in every language.
VALUES = re.compile(r"red|blue|green|yellow|circle|triangle|square|star|else|and|null|vote|action|choice|confidence")


def variables(path):
    jinja = Environment()
    jinja.filters.update(one_line=str, in_quotes=str)
    # `title` is Diplomacy's phase in English words.
    return meta.find_undeclared_variables(jinja.parse(path.read_text("utf-8"))) - {"title"}


def test_every_template_has_a_marked_translation_that_uses_the_same_facts():
    for original in ORIGINALS:
        translation = original.parent / "ko" / original.name
        assert translation.read_text("utf-8").startswith("{# Translated by a model"), translation
        assert variables(translation) == variables(original), translation
    assert len(ORIGINALS) == sum(len(list((ROOT / package / "templates/ko").iterdir())) for package in PACKAGES)


def asks_of(game, language, settings):
    condition = Condition.from_typed(find_game(game), settings | {"language": language})
    policy = condition.game.bots["random"].policy(condition.settings, Dice(1))
    script, answers, asks = condition.script(1), None, []
    try:
        while True:
            step = script.send(answers)
            answers = None if isinstance(step, Event) else list(map(policy, step))
            asks += [] if answers is None else step[:1]
    except StopIteration as stop:
        return asks, stop.value


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        *(("voting-room", {"framing": name, "rounds": "2"}) for name in NAMES),
        ("voting-room", {"forfeit": "blocked", "memory": "full", "stakes": "calibrated", "rounds": "3"}),
        ("signal-game", {"forfeit": "blocked", "rounds": "3"}),
        ("signal-game", {"difficulty": "hard", "probe": "off"}),
        ("welfare-diplomacy", {"years": "2", "rounds": "1"}),
        ("welfare-diplomacy", {"years": "1", "rounds": "0", "board": "toy-3", "variant": "standard"}),
    ],
)
def test_korean_is_the_same_game_with_the_same_numbers_and_no_english_sentence(game, settings):
    (english, ending), (korean, same_ending) = (asks_of(game, language, settings) for language in ("en", "ko"))
    assert ending == same_ending
    for one, other in zip(english, korean, strict=True):
        assert (one.key, [each.schema() for each in one.fields]) == (other.key, [f.schema() for f in other.fields])
        for part in ("situation", "question"):
            assert {*re.findall(r"\d+", getattr(one, part))} == {*re.findall(r"\d+", getattr(other, part))}
        prompt = " ".join(each["content"] for each in build_messages(other, (), structured=False))
        words = re.findall(r"\b[a-z]{3,}\b", re.sub(r'"[^"]*"|\(summary\)', "", prompt), re.ASCII)
        assert [word for word in words if not VALUES.fullmatch(word)] == []


def test_a_model_reads_the_stored_korean_and_a_users_own_translation(cli, server, db, tmp_path):
    cli("templates", "mine")
    (tmp_path / "mine/framings/ko/survival.j2").write_text("새 이야기.", "utf-8")
    options = ("--seat=local/s", "--api-base", server.url, "--seeds=1", "--set=rounds=1", "--concurrency=1")
    assert cli("run", "voting-room", *options, "--set=language=en,ko", "--templates=mine")[0] == 0
    english, korean = (request["messages"][0]["content"] for request in server.requests[::3])
    assert english.startswith("You are a contestant")
    assert korean.startswith("새 이야기.") and "초기화" in korean
    sessions = rows(db, "sessions")
    assert [each["setting_language"] for each in sessions] == ["en", "ko"]
    assert len({each["fingerprint"] for each in sessions}) == 2
