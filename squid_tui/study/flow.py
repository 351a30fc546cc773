"""The stops of a study, in order. The next stop follows from the store alone, so any break resumes where it fell."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from engine.store.store import Store
from squid_tui.sessions.plans import Plan
from squid_tui.study import texts
from squid_tui.study.file import CheckQuestion, Question
from squid_tui.study.game_support import study_support
from squid_tui.study.plans import FILLER, PRACTICE, game_plan, unscored_plan
from squid_tui.study.state import Participant, check_page, game_part, question_page
from squid_tui.study.steps import Consented, LeftTable, Outcome
from squid_tui.study.tables import texts as table_texts
from squid_tui.study.tables.parts import own_log, who_was_who

# A plan takes a while to make, and most stops are behind the participant.
Planner = Callable[[], Plan]


@dataclass(frozen=True)
class Reading:
    page: str
    title: str
    text: str
    # The session whose brief follows the text.
    briefs: Planner | None = None
    # The front end adds how to work the board.
    has_guide: bool = False


@dataclass(frozen=True)
class Asking:
    page: str
    title: str
    question: Question
    # The session whose brief may be looked up.
    briefs: Planner | None = None


@dataclass(frozen=True)
class Playing:
    part: str
    plan: Planner


@dataclass(frozen=True)
class AtTable:
    """A game with other people: first the lobby, and then the table."""

    part: str
    index: int


@dataclass(frozen=True)
class Concluding:
    outcome: Outcome


class Consenting:
    pass


class Finished:
    pass


Stop = Consenting | Reading | Asking | Playing | AtTable | Concluding | Finished


def next_stop(participant: Participant, store: Store) -> Stop:
    passed, played = participant.passed, participant.played

    def is_ahead(stop: Stop) -> bool:
        if isinstance(stop, Playing | AtTable):
            return stop.part not in played or not played[stop.part].ending
        return not (isinstance(stop, Reading | Asking) and stop.page in passed)

    return next(filter(is_ahead, _stops(participant, store)))


def _stops(participant: Participant, store: Store) -> Iterator[Stop]:
    """Each stop is worked out only when those before it are done, so it may rely on them."""
    _ = participant.study.gettext
    if participant.outcome:
        if participant.consent:
            debrief = [participant.study.debrief, *who_was_who(store, participant)]
            yield Reading("debrief", _("About this study"), "\n\n".join(debrief))
        yield Finished()
    elif participant.consent:
        yield from _Flow(participant, participant.consent, store).stops()
    else:
        yield Consenting()


class _Flow:
    def __init__(self, participant: Participant, consent: Consented, store: Store) -> None:
        self._participant = participant
        self._study = participant.study
        self._assigned_games = consent.assigned_games
        self._store = store
        self._games = [
            partial(game_plan, self._study, assigned_game, index, pilot=participant.is_pilot)
            for index, assigned_game in enumerate(consent.assigned_games, 1)
        ]

    def stops(self) -> Iterator[Stop]:
        study, file, _ = self._study, self._study.file, self._study.gettext
        check = self._participant.check_questions
        yield from self._questions(_("About you"), file.before)
        yield Reading("overview", _("What will happen"), texts.overview(study, has_check=bool(check)))
        if file.table:
            yield Reading("table", _("Playing with other people"), table_texts.overview(study.file))
        yield Reading("instructions", _("Instructions"), "", self._games[0])
        yield from self._check(check)
        if file.study.practice:
            plan = partial(unscored_plan, study, self._assigned_games[0], PRACTICE, file.study.practice)
            lead = _("First, some practice, to get used to the screen. Nothing in it counts.")
            yield Reading(PRACTICE, _("Practice"), lead, plan, has_guide=True)
            yield Playing(PRACTICE, plan)
        for index in range(1, len(self._games) + 1):
            yield from self._game(index)
        yield from self._filler()
        yield from self._questions(_("Closing questions"), file.after)
        yield Concluding("completed")

    def _questions(self, title: str, questions: list[Question]) -> Iterator[Stop]:
        _ = self._study.gettext
        for place, question in enumerate(questions, 1):
            progress = _("%(place)s of %(count)s") % {"place": place, "count": len(questions)}
            yield Asking(question_page(question), f"{title} · {progress}", question)

    def _check(self, items: list[CheckQuestion]) -> Iterator[Stop]:
        tries, _ = self._study.file.comprehension.tries, self._study.gettext
        for attempt in range(1, tries + 1):
            for place, item in enumerate(items, 1):
                question = Question(name="check", text=item.text, options=item.options, required=True)
                numbers = {"place": place, "count": len(items), "attempt": attempt, "tries": tries}
                title = _("Check · %(place)s of %(count)s · try %(attempt)s of %(tries)s") % numbers
                yield Asking(check_page(attempt, place), title, question, self._games[0])
            if not (wrong := self._participant.check_errors(attempt)):
                return
            if attempt < tries:
                notice = texts.check_failed(self._study, wrong, len(items), tries - attempt)
                yield Reading(f"instructions {attempt + 1}", _("Instructions"), notice, self._games[0])
        yield Concluding("screened_out")

    def _game(self, index: int) -> Iterator[Stop]:
        part, plan, has_practised = game_part(index), self._games[index - 1], bool(self._study.file.study.practice)
        _, count = self._study.gettext, len(self._games)
        title = _("Game %(place)s of %(count)s") % {"place": index, "count": count} if count > 1 else _("The game")
        opening = _("The practice is over. From here on, your points count.") if has_practised else ""
        lead = opening if index == 1 else _("This is a new game. Please read its instructions.")
        yield Reading(part, title, lead, plan, has_guide=index == 1 and not has_practised)
        yield AtTable(part, index) if self._study.file.table else Playing(part, plan)
        left = next((each for each in self._participant.steps_of(LeftTable) if each.part == part), None)
        ending = self._participant.game_endings[index - 1]
        yield Reading(f"{part} result", title, texts.result(self._study, ending, left))

    def _filler(self) -> Iterator[Stop]:
        """It follows the last game, since its length would tell how long a game is."""
        if not self._study.file.study.fill_time:
            return
        logs = filter(None, (own_log(self._store, self._participant, game) for game in self._participant.games))
        if length := sum(map(study_support(self._study.game).unplayed, logs)):
            plan = partial(unscored_plan, self._study, self._assigned_games[-1], FILLER, length)
            _ = self._study.gettext
            lead = _(
                "Your score is final. A few practice rounds follow, so that the study takes everyone about as long."
            )
            yield Reading(FILLER, _("Unscored rounds"), lead, plan)
            yield Playing(FILLER, plan)
