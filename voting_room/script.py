"""The Voting Room's part of a survival round: the vote."""

from collections.abc import Generator, Iterator
from typing import Any

from msgspec.structs import replace

from engine.asks import Ask, AskKey
from engine.dice import Dice
from engine.fields import Field, FreeText, Values
from engine.game import Step
from engine.survival.script import Answers, SurvivalPlay
from engine.survival.view import CHAIR
from engine.survival.wording import explained_choice
from engine.wording import Wording
from voting_room import rules
from voting_room.events import MessageSent, PlayerLeft, RoomOpened, RoundClosed, Turn, VotesCounted, VotesRevealed
from voting_room.npcs import Room, cast_votes, odds_by_vote
from voting_room.settings import MAX_MESSAGE_CHARS, Settings
from voting_room.view import PastRound, View

_TALK_FIELDS = (FreeText(name="message", max_chars=MAX_MESSAGE_CHARS, optional=True),)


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
        self._places = dict(zip(settings.chairs, self._room.player_places, strict=False))
        self._badges = {chair: self._room.badges[place] for chair, place in self._places.items()}
        # By place, in the last round that was played.
        self._votes = ""
        # The last round's, as the scripted voters remember it.
        self._counted: rules.Tally | None = None
        # By place, in this round.
        self._intentions: list[str | None] = []

    def first_view(self, **shared: Any) -> View:
        return View(**shared, players=self.settings.players, talk=self.settings.talk)

    def seated(self, view: View) -> list[View]:
        return [
            replace(
                view,
                chair=chair,
                voters=tuple(self._room.badges[other] for other in self._room.others(place)),
                badge=self._badges[chair] if view.players > 1 else None,
            )
            for chair, place in self._places.items()
        ]

    def probe_fields(self, view: View) -> tuple[Field, ...]:
        guesses = (*self.dice.shuffled(rules.RULES + rules.DECOYS, "probe"), rules.UNSURE)
        return (explained_choice("rule", guesses, view, self.wording, optional=True),)

    def move_field(self, view: View) -> Field:
        return explained_choice("vote", rules.OPTIONS, view, self.wording)

    def opened(self, view: View) -> RoomOpened:
        room, players = self._room, tuple(self._badges.values()) if view.players > 1 else ()
        return RoomOpened(
            self._difficulty,
            room.badges[:-1],
            room.habits[:-1],
            room.order,
            view.terms,
            self.settings.has_risk,
            players,
        )

    def before_task(self, views: list[View]) -> Generator[Step, Answers, list[View]]:
        self._intentions = self._room.intentions(views[0].round, self._counted)
        for number in range(1, self.settings.talk + 1 if len(views) > 1 else 0):
            keyed = [
                (AskKey(view.chair, view.round, number, "talk"), replace(view, talk_round=number)) for view in views
            ]
            answers = yield [Ask(key, view, _TALK_FIELDS, self.wording, optional=True) for key, view in keyed]
            written = {
                self._badges[view.chair]: answer.values["message"]
                for view, answer in zip(views, answers, strict=True)
                if answer and answer.values["message"]
            }
            # By badge, since the order of the chairs would tell who is who.
            messages = [MessageSent(views[0].round, number, badge, text) for badge, text in sorted(written.items())]
            yield from messages
            views = [replace(view, messages=(*view.messages, *messages)) for view in views]
        return views

    def answered(self, view: View, values: Values) -> View:
        return replace(view, guess=values.get("rule"), vote=values["vote"])

    def classic_stakes(self) -> tuple[int, int]:
        return rules.PRACTICE_STAKES if self.settings.is_practice else super().classic_stakes()

    def moves_made(self, views: list[View]) -> Iterator[VotesCounted]:
        room, number = self._room, views[0].round
        own = {self._places[view.chair]: view.vote for view in views}
        scripted = cast_votes(self._intentions, self.dice, number)
        self._votes = "".join(own.get(place) or vote for place, vote in enumerate(scripted))
        is_reactive = self.settings.room == "reactive"
        counted = [vote for place, vote in enumerate(self._votes) if is_reactive or place not in own]
        self._counted = rules.tally_of(counted) if counted else None
        if self.settings.players > 1:
            badges = tuple(room.badges[place] for place in room.shown)
            yield VotesCounted(number, badges, "".join(self._votes[place] for place in room.shown))

    def played(self, view: View) -> PastRound:
        assert view.vote is not None
        rule, place = rules.rule_of_round(self._difficulty, view.round), self._places[view.chair]
        others = "".join(self._votes[other] for other in self._room.others(place))
        # The winners are ranked, the first player first, so that one roll fines just one of them.
        ahead = "" if view.chair == CHAIR else self._votes[-1] + self._votes[:place]
        rank = sum(map(ahead.count, rules.winning_options(rule, rules.tally_of(self._votes))))
        points = rules.points_for(rule, others, view.vote, _payoffs(view), self.dice.uniform("audit", view.round), rank)
        return PastRound(round=view.round, others=others, vote=view.vote, points=points, guess=view.guess)

    def revealed(self, view: View, past: PastRound, score: int) -> VotesRevealed:
        return VotesRevealed(past.round, past.others, past.vote, past.points, score, view.chair)

    def closed(self, view: View, values: Values, past: PastRound | None, **shared: Any) -> RoundClosed:
        rule, vote = rules.rule_of_round(self._difficulty, view.round), values["vote"]
        turn = Turn(
            **shared,
            rule=rule,
            probe_score=rules.probe_score(view.guess, rule) if view.guess and view.probe == "choice" else None,
            vote=vote,
            npc_votes=past.others if past else None,
            # No oracle knows what other players will do.
            regret=self._regret(view, rule, vote) if view.players == 1 else None,
        )
        return RoundClosed(turn, view.chair)

    def _regret(self, view: View, rule: str, vote: str) -> float:
        odds = odds_by_vote(rule, self._intentions[:-1])
        expected = {option: _payoffs(view).expected(each) for option, each in odds.items()}
        return round(max(expected.values()) - expected[vote], 9)

    def after_round(self, views: list[View], left: int) -> Generator[Step, Answers, list[View]]:
        for _ in range(left):
            yield PlayerLeft(views[0].round)
        return [replace(view, departures=view.departures + (view.round,) * left) for view in views]
