"""The lab's terminal: one participant after another."""

import asyncio
from time import monotonic

from rich.text import Text
from textual import events

from squid_tui.study.admission import Admission, Refused
from squid_tui.study.file import Question
from squid_tui.tui.kiosk.app import StudyApp
from squid_tui.tui.kiosk.pages import TextPage
from squid_tui.tui.kiosk.questions import ChoicePage
from squid_tui.tui.widgets.palette import GOLD

_LISTED = 15
_WELCOME = "Welcome, and thank you for coming.\n\nFirst you will read about the study, and decide whether to take part."


class KioskApp(StudyApp):
    """Ctrl+Q closes it, but only between participants."""

    def __init__(self, admission: Admission) -> None:
        study = admission.study
        super().__init__(admission, None)
        self._patience = study.file.study.abandoned_minutes * 60
        self._last_input = monotonic()
        self._has_offered_unfinished = False

    def on_mount(self) -> None:
        self.set_interval(min(10, self._patience), self._free_if_abandoned)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown | events.Paste):
            self._last_input = monotonic()
        await super().on_event(event)

    def _free_if_abandoned(self) -> None:
        if self.pseudonym and monotonic() - self._last_input > self._patience:
            self.part()

    def part(self) -> None:
        self.pseudonym = self.participant = None
        self.turn_to(self.attend())

    async def attend(self) -> None:
        if not self._has_offered_unfinished:
            self._has_offered_unfinished = True
            self.pseudonym = await self._choose_unfinished()
        notice = "A pilot: nothing here counts as data." if self.admission.is_pilot else ""
        while not self.pseudonym:
            text = Text.assemble(_WELCOME, "\n\n", (notice, GOLD))
            await self.ask(TextPage("Welcome", text, [("b", "begin")], can_withdraw=False))
            try:
                self.pseudonym = (await asyncio.to_thread(self.admission.admit_in_lab)).pseudonym
            except Refused as refusal:
                notice = str(refusal)
        await super().attend()

    async def _choose_unfinished(self) -> str | None:
        """Only as the kiosk starts, when the researcher is at it: nobody else may take another's place."""
        unfinished = [
            each
            for each in await asyncio.to_thread(self.admission.participants)
            if each.entrance == "lab"
            and each.is_pilot == self.admission.is_pilot
            and each.consent
            and not each.has_left
        ]
        if not unfinished:
            return None
        choices: dict[str, str | None] = {"A new participant": None}
        for each in sorted(unfinished, key=lambda each: each.idle_minutes)[:_LISTED]:
            place = f"{each.pseudonym}, {each.whereabouts}, last seen {each.idle_minutes:,.0f} min ago"
            choices[place] = each.pseudonym
        text = "Who sits here? These have not finished, though some may be at another terminal now."
        question = Question(name="who", text=text, options=list(choices), required=True)
        return choices[await self.ask(ChoicePage("For the researcher", question, can_withdraw=False))]

    async def action_quit(self) -> None:
        if self.pseudonym:
            self.action_withdraw()
        else:
            self.exit()
