"""The Signal Game's view as numbers."""

from signal_game.rules import ACTIONS, VALUES, Signal
from signal_game.view import View
from squid_tui.games.survival.observation import latest_rounds, one_hot, shared_numbers


def _signal(name: str, signal: Signal | None, action: str | None) -> dict[str, float]:
    values = {f"{name} {value}": float(value in (signal or ())) for value in VALUES}
    return values | one_hot(f"{name} action", action, ACTIONS)


def observe(view: View) -> dict[str, float]:
    numbers = shared_numbers(view) | {"attributes": view.attributes} | _signal("signal", view.signal, view.action)
    for number, example in enumerate(view.examples, 1):
        numbers |= _signal(f"example {number}", *example)
    for ago, past in latest_rounds(view.history):
        numbers |= _signal(ago, past.signal, past.action) if past else _signal(ago, None, None)
    return numbers
