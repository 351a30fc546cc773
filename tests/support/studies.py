"""Studies to test with, and a script that sits where a participant would. It is never human data."""

import asyncio
import re
from contextlib import asynccontextmanager, redirect_stdout
from io import StringIO
from pathlib import Path

from engine.records import Effort, Response
from engine.seats import Seat
from squid_tui.cli.dispatch import dispatch
from squid_tui.sessions.playing import SeatFactory, play_session
from squid_tui.study.admission import Admission
from squid_tui.study.flow import Asking, Concluding, Consenting, Finished, Playing, next_stop
from squid_tui.study.loading import load_study
from squid_tui.study.plans import entered
from squid_tui.study.steps import Passed
from squid_tui.tui.kiosk.app import StudyApp
from squid_tui.tui.kiosk.pages import Page, TextPage
from tests.support.driving import Person, running_app
from tests.support.playing import steady

PROLIFIC = '[prolific]\nstudy_id = "s1"'


def write_study(game="voting-room", /, *, folder=".", more="", **values):
    """What `study init` writes, with each key's first line set to a TOML value, and `more` at the end."""
    path = Path(folder) / "study.toml"
    with redirect_stdout(StringIO()):
        assert dispatch(["study", "init", str(path), "--game", game]) == 0
    edit_study(path, more, **values)
    return path


def edit_study(path, more="", **values):
    text = path.read_text("utf-8")
    for key, value in values.items():
        text, count = re.subn(rf"(?m)^(?:# )?{key} = .*$", lambda _, line=f"{key} = {value}": line, text, count=1)
        assert count, key
    path.write_text(f"{text}\n{more}\n", "utf-8")


def open_admission(store, path, pilot=False):
    return Admission.open(store, load_study(path), pilot=pilot)


def consenting(admission):
    """Someone who has arrived at the lab and agreed."""
    arrived = admission.admit_in_lab()
    admission.consent(arrived.pseudonym, arrived.study)
    return admission.participant(arrived.pseudonym)


class _ScriptedSeat(Seat):
    def __init__(self, spec, policy, effort):
        super().__init__(spec)
        self._policy, self._effort = policy, effort

    async def respond(self, call):
        answer = self._policy(call.ask)
        if not call.ask.accepts(answer.values):
            # Unscored rounds cannot be forfeited.
            answer = steady()(call.ask)
        return Response(values=answer.values, reasoning=answer.reasoning, effort=self._effort)


async def walk(admission, pseudonym, policy=None, *, until=None, typed=None, **effort):
    """Takes the whole way with no screen, passing the check, or stops before a page. Returns the stops."""
    effort = Effort(**{"seconds": 3, "pasted_chars": 0, "blurs": 0} | effort)
    seat_factory, stops = SeatFactory(lambda spec: _ScriptedSeat(spec, policy or steady(), effort)), []
    while not isinstance(stop := next_stop(participant := admission.participant(pseudonym), admission.store), Finished):
        if until and getattr(stop, "page", None) == until:
            break
        stops.append(stop)
        if isinstance(stop, Consenting):
            admission.consent(pseudonym, participant.study)
        elif isinstance(stop, Playing):
            await play_session(
                admission.store, await entered(admission.store, participant, stop.part, stop.plan()), seat_factory
            )
        elif isinstance(stop, Concluding):
            admission.end(pseudonym, stop.outcome)
        elif isinstance(stop, Asking):
            right = {each.text: each.answer for each in participant.check_questions}
            admission.note(pseudonym, Passed(stop.page, right.get(stop.question.text, typed)))
        else:
            admission.note(pseudonym, Passed(stop.page))
    return stops


def finished(admission, arrived=None, policy=None, **options):
    pseudonym = (arrived or admission.admit_in_lab()).pseudonym
    asyncio.run(walk(admission, pseudonym, policy, **options))
    return admission.participant(pseudonym)


class ScriptedParticipant(Person):
    @property
    def title(self):
        screen = self.app.screen
        return screen.heading if isinstance(screen, Page) and screen.is_attached else None

    @property
    def has_ended(self):
        return self.title is not None

    @property
    def words(self):
        return " ".join(re.sub("[─-▟]", " ", self.text).split())

    async def at(self, title):
        await self.until(lambda: (self.title or "").startswith(title) and self.title in self.text)

    async def read(self, title):
        """To the page's end. Returns all that it showed."""
        await self.at(title)
        page, seen = self.app.screen, self.words
        while isinstance(page, TextPage) and "read on" in self.text:
            await self.press("space")
            await self.pilot.pause()
            seen += " " + self.words
        return seen

    async def leave(self, title, *keys):
        seen, page = await self.read(title), self.app.screen
        await self.press(*keys or "n")
        await self.until(lambda: self.app.screen is not page if self.app.is_running and self.app.screen_stack else True)
        return seen

    async def to_the_check(self):
        await self.leave("Consent", "y")
        await self.leave("What will happen")
        await self.leave("Instructions")

    async def take_check(self, *keys):
        for place, key in enumerate(keys, 1):
            await self.leave(f"Check · {place}", key, "enter")

    async def enter_game(self, title):
        seen = await self.leave(title)
        await self.until(lambda: self.ask)
        return seen

    async def to_the_voting_room(self):
        """For a study without practice."""
        await self.to_the_check()
        await self.take_check("2", "3")
        await self.enter_game("The game")

    async def skip_questions(self, count=3):
        for place in range(1, count + 1):
            await self.leave(f"Closing questions · {place}", "ctrl+s")


@asynccontextmanager
async def attending(admission, pseudonym=None, *, app=None, **options):
    if app is None:
        participant = admission.participant(pseudonym) if pseudonym else admission.admit_in_lab()
        app = StudyApp(admission, participant.pseudonym)
    async with running_app(None, app=app, **options) as person:
        yield ScriptedParticipant(person.pilot)
