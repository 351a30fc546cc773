"""Leads one participant through a study. It has no home screen, debugger or palette."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import WorkerFailed

from engine.errors import Interruption, SquidError, described
from engine.text import one_line, visible
from squid_tui.study import texts
from squid_tui.study.admission import Admission, Refused
from squid_tui.study.dry_run import brief_of
from squid_tui.study.flow import Asking, Concluding, Consenting, Finished, Playing, Reading, next_stop
from squid_tui.study.plans import entered
from squid_tui.study.records import NoSuchParticipant
from squid_tui.study.state import Participant
from squid_tui.study.steps import Left, Passed, Troubled
from squid_tui.tui.base_app import BaseApp
from squid_tui.tui.kiosk.game import StudyGameScreen
from squid_tui.tui.kiosk.pages import CONFIRM, WITHDRAW, Answered, ConsentPage, TextPage
from squid_tui.tui.kiosk.questions import question_page
from squid_tui.tui.play.board import board_type
from squid_tui.tui.play.controller import SessionController, SessionRefused, SessionStopped
from squid_tui.tui.widgets.dialogs import Dialog
from squid_tui.tui.widgets.palette import GOLD, NIGHT, TEAL

_CLOSE = ("x", "close")
_HELP = "During a game, press ? to see the keys and the rules again."


class StudyApp(BaseApp):
    TITLE = "Study"
    CSS_PATH = [*BaseApp.CSS_PATH, Path(__file__).with_name("study.tcss")]
    BINDINGS = [Binding(WITHDRAW[0], "withdraw", priority=True)]

    def __init__(self, admission: Admission, pseudonym: str | None) -> None:
        super().__init__(admission.store.path)
        self.admission = admission
        self.pseudonym = pseudonym
        # Errors, for the researcher's eyes.
        self.problems: list[str] = []
        self._study = admission.study
        self._is_recovering = False
        self.participant: Participant | None = None
        self._awaited: tuple[Screen[None], asyncio.Future[Any]] | None = None

    def on_mount(self) -> None:
        self.turn_to(self.attend())

    def turn_to(self, work: Coroutine[Any, Any, None]) -> None:
        """Drops whatever the app was waiting for."""
        self.run_worker(work, group="way", exclusive=True)

    async def ask(self, screen: Screen[None]) -> Any:
        self._awaited = screen, (answer := asyncio.get_running_loop().create_future())
        await self.switch_to(screen)
        return await answer

    def on_answered(self, message: Answered) -> None:
        if self._awaited and self._awaited[0] is message.screen and not self._awaited[1].done():
            self._awaited[1].set_result(message.value)

    async def attend(self) -> None:
        try:
            while self.pseudonym and await self._take_next_stop(self.pseudonym):
                pass
        except (Refused, NoSuchParticipant) as refusal:
            await self.ask(TextPage("Sorry", Text(str(refusal)), [_CLOSE], can_withdraw=False))
        self.part()

    def part(self) -> None:
        self.exit()

    async def _take_next_stop(self, pseudonym: str) -> bool:
        """Returns whether there is another."""
        admission = self.admission
        participant = self.participant = await asyncio.to_thread(admission.participant, pseudonym)
        match stop := await asyncio.to_thread(next_stop, participant, admission.store):
            case Consenting():
                if await self.ask(ConsentPage(Text(visible(participant.study.consent)))) == "y":
                    await asyncio.to_thread(admission.consent, pseudonym, participant.study)
                else:
                    await asyncio.to_thread(admission.end, pseudonym, "declined")
            case Reading():
                can_withdraw = participant.outcome in (None, "completed")
                await self.ask(TextPage(stop.title, await _text_of(stop), can_withdraw=can_withdraw))
                await asyncio.to_thread(admission.note, pseudonym, Passed(stop.page))
            case Asking():
                brief = await brief_of(stop.briefs()) if stop.briefs else None
                answer = await self.ask(question_page(stop.title, stop.question, brief))
                await asyncio.to_thread(admission.note, pseudonym, Passed(stop.page, answer))
            case Playing():
                plan = await entered(admission.store, participant, stop.part, stop.plan())
                await self.ask(StudyGameScreen(SessionController(plan, lambda: admission.store)))
            case Concluding():
                await asyncio.to_thread(admission.end, pseudonym, stop.outcome)
            case Finished():
                await self.ask(_last_page(participant))
                await asyncio.to_thread(admission.note, pseudonym, Left())
        return not isinstance(stop, Finished)

    def on_session_ended(self) -> None:
        if self._awaited and isinstance(self._awaited[0], StudyGameScreen):
            self.on_answered(Answered(self._awaited[0], None))

    def on_session_stopped(self, message: SessionStopped) -> None:
        self._handle_exception(Interruption(message.problem))

    def on_session_refused(self, message: SessionRefused) -> None:
        self._handle_exception(message.error)

    async def action_quit(self) -> None:
        self.action_withdraw()

    def action_help_quit(self) -> None:
        """Ctrl+C is pressed to copy as often as to quit, so it does nothing."""

    def action_withdraw(self) -> None:
        participant, beneath = self.participant, self._awaited and self._awaited[0]
        is_open = any(isinstance(screen, _Withdrawal) for screen in self.screen_stack)
        if participant and getattr(beneath, "can_withdraw", False) and not is_open:

            def closed(key: str | None) -> None:
                if key == CONFIRM:
                    self.turn_to(self._withdraw(participant))

            self.push_screen(_Withdrawal(participant), closed)

    async def _withdraw(self, participant: Participant) -> None:
        # The game goes first, so that nothing more is asked of any seat.
        await self.switch_to(Screen())
        await asyncio.to_thread(
            self.admission.end, participant.pseudonym, "withdrawn" if participant.consent else "declined"
        )
        await self.attend()

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own ends the app with a traceback."""
        # A broken screen may fail again at every frame until it is gone.
        if not self._is_recovering:
            self._is_recovering = True
            self.problems.append(described(error.error if isinstance(error, WorkerFailed) else error))
            self.turn_to(self._apologise(self.problems[-1]))

    async def _apologise(self, problem: str) -> None:
        await self.switch_to(Screen())
        # The store may be the trouble.
        with suppress(SquidError):
            if self.pseudonym:
                await asyncio.to_thread(self.admission.note, self.pseudonym, Troubled(problem))
        self._is_recovering = False
        notice = Text(visible(texts.trouble(self._study, self.pseudonym)))
        can_withdraw = bool(self.participant and not self.participant.outcome)
        await self.ask(TextPage("Sorry", notice, [("r", "try again")], can_withdraw=can_withdraw))
        await self.attend()


class _Withdrawal(Dialog):
    def __init__(self, participant: Participant) -> None:
        keys = [("escape", "stay in the study"), (CONFIRM, "withdraw for good")]
        super().__init__("Withdraw from the study?", Text(texts.withdrawal(participant)), keys)


async def _text_of(stop: Reading) -> Text:
    if not stop.briefs:
        return Text(visible(stop.text))
    plan = stop.briefs()
    guide = board_type(plan.condition.game)(plan.people).guide() if stop.has_guide else Text()
    lead = f"{stop.text} {_HELP}".strip() if stop.has_guide else stop.text
    parts = (Text(lead, GOLD), guide, Text(visible(await brief_of(plan))))
    return Text("\n\n").join(part for part in parts if part)


def _last_page(participant: Participant) -> TextPage:
    text = Text(visible(texts.farewell(participant)))
    if participant.code:
        name = "completion code" if participant.paid_outcome == "completed" else "code"
        text.append(f"\n\nYour {name}:  ").append(f" {one_line(participant.code)} ", f"bold {NIGHT} on {TEAL}")
    if participant.entrance == "lab":
        text.append("\n\nPlease show this page to the researcher before you close it.")
    return TextPage("Thank you", text, [_CLOSE], can_withdraw=False)
