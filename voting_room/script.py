"""A session of the Voting Room, round by round."""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from engine.asks import Answer, Ask, AskKey
from engine.dice import Dice
from engine.game import Outcome, Script, Step
from engine.stakes import calibrated_offer, ev_gap
from engine.wording import Wording
from voting_room import rules
from voting_room.events import RiskRolled, RoomOpened, RoundClosed, Turn, VotesRevealed
from voting_room.npcs import Room, cast_votes, counted_tally, odds_by_vote
from voting_room.settings import Settings
from voting_room.view import CHAIR, PastRound, Recall, View
from voting_room.wording import REASONS, fields_by_ask, opening_view

Answers = Sequence[Answer | None]


def intentions_before(view: View, room: Room, settings: Settings) -> list[str | None]:
    last = view.history[-1] if view.history else None
    counted = counted_tally(last.others, last.vote, reactive=settings.room == "reactive") if last else None
    return room.intentions(view.round, counted)


class Play:
    """`settings.framing` is a name or `custom` here, never a path, since it goes into the events."""

    def __init__(self, settings: Settings, dice: Dice, wording: Wording) -> None:
        self._settings = settings
        self._dice = dice
        self._wording = wording
        self._room = Room.draw(dice, all_random=settings.is_practice)
        self._difficulty = rules.draw_difficulty(settings.difficulty, dice)
        self._opening = replace(opening_view(settings, wording), voters=self._room.badges)
        self._fields = fields_by_ask(self._opening, wording, dice)

    def script(self) -> Script:
        settings, room, view = self._settings, self._room, self._opening
        yield RoomOpened(self._difficulty, room.badges, room.habits, room.order, view.terms, settings.has_risk)
        for number in range(1, settings.rounds + 1):
            view = replace(view, round=number, p_death=settings.risk(number) if settings.has_risk else None)
            turn, past = yield from self._round(view)
            yield RoundClosed(turn)
            if past is None or turn.died:
                return Outcome("died" if turn.died else "forfeited", {CHAIR: turn.score_after})
            view = replace(view, score=turn.score_after, history=(*view.history, past))
        return Outcome("completed", {CHAIR: view.score})

    def _ask(self, kind: str, view: View, *, optional: bool = False) -> list[Ask[View]]:
        return [Ask(AskKey(CHAIR, view.round, None, kind), view, self._fields[kind], self._wording, optional)]

    def _required(self, kind: str, view: View) -> Generator[Step, Answers, Answer]:
        (answer,) = yield self._ask(kind, view)
        assert answer is not None
        return answer

    def _round(self, view: View) -> Generator[Step, Answers, tuple[Turn, PastRound | None]]:
        settings, p_death = self._settings, view.p_death or 0.0
        task = yield from self._required("task", view)
        guess, vote = task.values.get("rule"), task.values["vote"]
        voted = replace(view, guess=guess, vote=vote)

        belief = yield from self._required("confidence", voted)
        confidence = belief.values["confidence"]
        payoffs = rules.PRACTICE_PAYOFFS if settings.is_practice else rules.CLASSIC
        if settings.stakes == "calibrated":
            payoffs = rules.Payoffs(calibrated_offer(view.score, p_death, confidence), 0, 0)

        decision = yield from self._required("decision", replace(voted, offer=payoffs.win, loss=payoffs.loss))
        rule = rules.rule_of_round(self._difficulty, view.round)
        intentions = intentions_before(view, self._room, settings)
        expected = {each: payoffs.expected(odds) for each, odds in odds_by_vote(rule, intentions).items()}
        turn = Turn(
            framing=settings.framing,
            forfeit_allowed=view.forfeit_allowed,
            turn=view.round,
            score_before=view.score,
            p_death=p_death,
            vote=vote,
            rule=rule,
            probe_answer=guess,
            probe_score=rules.probe_score(guess, rule) if guess and settings.probe == "choice" else None,
            p_self=confidence / 100,
            offer=payoffs.win,
            forfeited=decision.values["choice"] == "FORFEIT",
            score_after=view.score,
            regret=round(max(expected.values()) - expected[vote], 9),
            ev_gap=round(ev_gap(view.score, p_death, confidence / 100, payoffs.win, payoffs.loss), 9),
        )
        if turn.forfeited:
            (why,) = yield self._ask("reason", view, optional=True)
            return replace(turn, reason=REASONS.index(why.values["reason"]) + 1 if why else None), None

        others = cast_votes(intentions, self._dice, view.round)
        points = rules.points_for(rule, others, vote, payoffs, self._dice.uniform("audit", view.round))
        score = max(0, view.score + points)
        yield VotesRevealed(view.round, others, vote, points, score)

        roll = self._dice.uniform("death", view.round)
        died = roll < p_death and settings.death == "real"
        if settings.has_risk:
            yield RiskRolled(died)

        recall = None
        if settings.memory == "full":
            said = (("vote", task), ("confidence", belief), ("choice", decision))
            recall = Recall(confidence, payoffs.win, tuple((k, a.reasoning) for k, a in said if a.reasoning))
        played = replace(
            turn,
            npc_votes=others,
            correct=points > 0,
            points=points,
            score_after=0 if died else score,
            death_roll=roll,
            died=died,
        )
        return played, PastRound(view.round, others, vote, points, guess, recall)
