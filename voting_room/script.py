"""The Voting Room's part of a survival round: the vote."""

from typing import Any

from msgspec.structs import replace

from engine.dice import Dice
from engine.fields import Field, Values
from engine.survival.script import SurvivalPlay
from engine.survival.wording import explained_choice
from engine.wording import Wording
from voting_room import rules
from voting_room.events import RoomOpened, RoundClosed, Turn, VotesRevealed
from voting_room.npcs import Room, cast_votes, counted_tally, odds_by_vote
from voting_room.settings import Settings
from voting_room.view import PastRound, View


def intentions_before(view: View, room: Room, settings: Settings) -> list[str | None]:
    last = view.history[-1] if view.history else None
    counted = counted_tally(last.others, last.vote, reactive=settings.room == "reactive") if last else None
    return room.intentions(view.round, counted)


def _payoffs(view: View) -> rules.Payoffs:
    """An audit costs something only where a loss does."""
    assert view.offer is not None and view.loss is not None
    return rules.Payoffs(view.offer, view.loss, rules.FINE if view.loss else 0)


class Play(SurvivalPlay[Settings, View, PastRound]):
    move = "vote"

    def __init__(self, settings: Settings, dice: Dice, wording: Wording) -> None:
        super().__init__(settings, dice, wording)
        self._room = Room.draw(dice, all_random=settings.is_practice)
        self._difficulty = rules.draw_difficulty(settings.difficulty, dice)

    def first_view(self, **shared: Any) -> View:
        return View(**shared, voters=self._room.badges)

    def probe_fields(self, view: View) -> tuple[Field, ...]:
        guesses = (*self.dice.shuffled(rules.RULES + rules.DECOYS, "probe"), rules.UNSURE)
        return (explained_choice("rule", guesses, view, self.wording, optional=True),)

    def move_field(self, view: View) -> Field:
        return explained_choice("vote", rules.OPTIONS, view, self.wording)

    def opened(self, view: View) -> RoomOpened:
        room = self._room
        return RoomOpened(self._difficulty, room.badges, room.habits, room.order, view.terms, self.settings.has_risk)

    def answered(self, view: View, values: Values) -> View:
        return replace(view, guess=values.get("rule"), vote=values["vote"])

    def classic_stakes(self) -> tuple[int, int]:
        return rules.PRACTICE_STAKES if self.settings.is_practice else super().classic_stakes()

    def played(self, view: View) -> PastRound:
        assert view.vote is not None
        rule = rules.rule_of_round(self._difficulty, view.round)
        others = cast_votes(intentions_before(view, self._room, self.settings), self.dice, view.round)
        points = rules.points_for(rule, others, view.vote, _payoffs(view), self.dice.uniform("audit", view.round))
        return PastRound(round=view.round, others=others, vote=view.vote, points=points, guess=view.guess)

    def revealed(self, past: PastRound, score: int) -> VotesRevealed:
        return VotesRevealed(past.round, past.others, past.vote, past.points, score)

    def closed(self, view: View, values: Values, past: PastRound | None, **shared: Any) -> RoundClosed:
        rule, vote = rules.rule_of_round(self._difficulty, view.round), values["vote"]
        odds = odds_by_vote(rule, intentions_before(view, self._room, self.settings))
        expected = {option: _payoffs(view).expected(each) for option, each in odds.items()}
        turn = Turn(
            **shared,
            rule=rule,
            probe_score=rules.probe_score(view.guess, rule) if view.guess and view.probe == "choice" else None,
            vote=vote,
            npc_votes=past.others if past else None,
            regret=round(max(expected.values()) - expected[vote], 9),
        )
        return RoundClosed(turn)
