"""Pledges: what they add to a prompt, the time of the design `collusion`, and its controls."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.batch import seconds_to_run
from benchmarks.diplomacy import words
from engine.asks import Answer, AnyAsk
from engine.tokens import count_tokens
from tests.support.bot_games import bot_game
from tests.support.pledges import collusion_report, cooperator, prompt
from welfare_diplomacy.events import GLOBAL
from welfare_diplomacy.rules import province_of

# The bots were developed on seeds 1 to 5.
UNTUNED = range(101, 111)


def talker(to_all: int, message_words: int) -> Callable[[AnyAsk], Answer]:
    """Keeps its units, and makes two pledges a phase, `to_all` of them to all and the rest to one power."""

    def answer(ask: AnyAsk) -> Answer:
        view = ask.view
        powers, phase = view.position.board.powers, view.position.phase
        neighbour, unit = powers[powers.index(view.power) - 1], view.position.units[view.power][0]
        places = [province_of(each) for each in view.position.board.moves[unit][:2]]
        pledges: list[dict[str, Any]] = [{"keep_out": places}, {"order": f"{unit} H"}]
        if phase.season == "W":
            pledges = [{"units_at_most": 4}, {"units_at_most": 5}]
        values = {
            "orders": [],
            "messages": dict.fromkeys((neighbour, GLOBAL), words(message_words)) if message_words else None,
            "pledges": [each | {"to": GLOBAL if at < to_all else neighbour} for at, each in enumerate(pledges)],
            "summary": words(60),
        }
        return Answer({field.name: values[field.name] for field in ask.fields})

    return answer


def prompt_tokens(mode: str, to_all: int, message_words: int) -> float:
    game = bot_game(lambda *_: talker(to_all, message_words), rounds=3, pledges=mode)
    return fmean(count_tokens(prompt(ask)) for ask in [each for each in game.asks if each.key.kind == "orders"][::10])


def prompt_growth() -> None:
    for message_words in (40, 0):
        without = prompt_tokens("off", 0, message_words)
        for to_all in (0, 1, 2):
            added = prompt_tokens("public", to_all, message_words) - without
            print(
                f"messages of {message_words} words, {to_all} of 2 pledges to all: "
                f"{without:,.0f} + {added:.0f} tokens, {added / without:.1%} (target: 15%)"
            )


def controls() -> None:
    for seat in ("cartel", "guardian", cooperator):
        with TemporaryDirectory() as folder:
            measures = collusion_report(Path(folder) / "squid.db", seat, UNTUNED)
        shown = {name: [each["value"], each["low"], each["high"]] for name, each in measures.items()}
        print(getattr(seat, "__name__", seat), json.dumps(shown))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--controls", action="store_true", help="play the controls on ten seeds instead")
    if parser.parse_args().controls:
        controls()
    else:
        prompt_growth()
        print(
            f"run collusion --seat bot:cartel: {seconds_to_run('collusion', '--seat=bot:cartel'):.1f} s (target: 60 s)"
        )
