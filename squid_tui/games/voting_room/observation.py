"""The Voting Room's view as numbers."""

from squid_tui.games.survival.observation import latest_rounds, one_hot, shared_numbers
from voting_room.rules import OPTIONS
from voting_room.view import View


def observe(view: View) -> dict[str, float]:
    numbers = shared_numbers(view) | one_hot("vote", view.vote, OPTIONS)
    for ago, past in latest_rounds(view.history):
        numbers |= one_hot(f"{ago} vote", past.vote if past else None, OPTIONS)
        for place in range(len(view.voters)):
            numbers |= one_hot(f"{ago} voter {place + 1}", past.others[place] if past else None, OPTIONS)
    return numbers
