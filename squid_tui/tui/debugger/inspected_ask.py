"""The ask under inspection, and the wording that is being tried on it."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from engine.asks import Answer, AnyAsk, AskKey, StandIn
from engine.condition import Condition
from engine.errors import SquidError, UsageError
from engine.forks import ask_at
from engine.loop import is_settled
from engine.models.client import Request
from engine.models.prompt import as_editable, build_request, edit_name
from engine.reading.reader import read_reply
from engine.records import Attempt, ConditionRecord, SeatSpec, SessionLog
from engine.seats import stand_in_spec
from engine.template_files import read_template
from engine.wording import Wording
from squid_tui.plugins import find_game
from squid_tui.sessions.forks import fork
from squid_tui.sessions.plans import Plan
from squid_tui.tui.debugger.template_edits import TemplateEdits, template_places

_ANY_MODEL = SeatSpec("MODEL", "model", "MODEL")


class InspectedAsk:
    """Trying a wording changes nothing that is stored. It reaches the log only through a fork."""

    def __init__(self, log: SessionLog, key: AskKey, record: ConditionRecord, folder: Path | None) -> None:
        self.log, self.key = log, key
        self.edits = TemplateEdits(folder)
        self.attempts: list[Attempt] = [attempt for attempt in log.attempts if attempt.key == key]
        self._record = record
        self._game = find_game(log.header.game)
        self.texts = dict(record.templates)
        self._origins: dict[str, str] = {}
        self._on_disk: dict[str, str] = {}
        # The ask in the session's own wording and in the one being tried, where each can be had.
        self.original: AnyAsk | None = None
        self.ask: AnyAsk | None = None
        self.problem: str | None = None

    @property
    def stand_in(self) -> StandIn | None:
        return self.original.stand_in if self.original else None

    @property
    def seat(self) -> SeatSpec:
        return stand_in_spec(self.stand_in.label) if self.stand_in else self.log.header.seats[self.key.chair]

    @property
    def is_edited(self) -> bool:
        return self.texts != self._record.templates

    @property
    def is_reworded(self) -> bool:
        """An edit may leave this ask's prompt as it was: a comment, or a template that it does not use."""
        if self.is_edited and self.ask and self.original:
            with suppress(SquidError):
                return self._requests(self.ask) != self._requests(self.original)
        return self.is_edited

    def _requests(self, ask: AnyAsk) -> list[Request]:
        earlier = () if is_settled(self.attempts) else self.attempts
        return [build_request(self.model, ask), build_request(self.model, ask, earlier)]

    @cached_property
    def _places(self) -> dict[str, str]:
        built_in = self._record.templates
        with suppress(SquidError, TypeError):
            built_in = built_in | self._game.wording(self._game.settings_type(**self.log.header.settings)).texts
        return template_places(self._game, built_in)

    def take_kept_edits(self) -> None:
        kept = self.edits.unsaved
        if kept:
            self.texts |= {name: kept[place][0] for name, place in self._places.items() if place in kept}
        if prompt := self.edits.prompts.get((self.log.header.id, self.key)):
            self.texts[self.prompt_name] = prompt

    @property
    def model(self) -> SeatSpec:
        """The chair's model or, for a person or a bot, a stand-in for showing what a model would be sent."""
        return self.seat if self.seat.kind == "model" else _ANY_MODEL

    def _condition(self, texts: dict[str, str]) -> Condition:
        return replace(Condition.from_record(self._game, self._record), wording=Wording(texts, self._origins))

    async def refresh(self) -> None:
        """Runs the rules up to the ask. Whatever goes wrong becomes `problem`."""
        self.ask, self.problem = None, None
        try:
            self.original = self.original or await ask_at(self._condition(self._record.templates), self.log, self.key)
            self.ask = await self._worded(self.texts) if self.is_edited else self.original
            self.request()
        except SquidError as error:
            self.ask, self.problem = None, str(error)

    async def _worded(self, texts: dict[str, str]) -> AnyAsk:
        condition = self._condition(texts)
        condition.wording.check_syntax()
        ask = await ask_at(condition, self.log, self.key)
        build_request(self.model, ask)
        return ask

    def request(self) -> Request:
        """What would be sent now. A reworded ask starts afresh, without the earlier tries."""
        if self.ask is None:
            raise UsageError(self.problem or "The ask is still being rebuilt.")
        is_open = not (self.is_reworded or is_settled(self.attempts))
        return build_request(self.model, self.ask, self.attempts if is_open else ())

    def earlier_prompt(self) -> tuple[list[dict[str, str]] | None, str]:
        """What to compare the prompt with, and its name: the old wording, or the last ask of this kind."""
        if self.is_reworded and self.original:
            with suppress(SquidError):
                return build_request(self.model, self.original).messages, "the session's own wording"
        before = takewhile(lambda attempt: attempt.key != self.key, self.log.attempts)
        alike = [each for each in before if (each.key.chair, each.key.kind) == (self.key.chair, self.key.kind)]
        last = next((each for each in reversed(alike) if each.exchange), None)
        if last is None or last.exchange is None:
            return None, ""
        return list(last.exchange.messages), f"turn {last.key.turn}" + f", round {last.key.round}" * bool(
            last.key.round
        )

    def editable(self, name: str) -> str:
        return self.texts[name] if name in self.texts else as_editable(self.request().messages)

    @property
    def prompt_name(self) -> str:
        return edit_name(self.key)

    @property
    def has_unsent_prompt(self) -> bool:
        return (self.log.header.id, self.key) in self.edits.unsent

    async def reword(self, name: str, opened_as: str, text: str) -> None:
        """Raises UsageError, and keeps the old wording, if the new one does not render."""
        if text == opened_as:
            return
        texts, is_prompt = self.texts | {name: text}, name == self.prompt_name
        # An edited prompt hides a template's change. One that a fork has stored can give way.
        if not (text.strip() if is_prompt else self.has_unsent_prompt):
            texts.pop(self.prompt_name, None)
        await self._worded(texts)
        if not is_prompt and not self._write(name, opened_as, text):
            self.edits.keep(self._places[name], text, opened_as)
        if is_prompt or not self.has_unsent_prompt:
            self.edits.keep_prompt((self.log.header.id, self.key), texts.get(self.prompt_name, ""))
        self.texts = texts
        await self.refresh()

    def _write(self, name: str, opened_as: str, text: str) -> bool:
        """To the user's own file, if it came from one that nobody has saved since."""
        if not (origin := self._origins.get(name)):
            return False
        if (path := Path(origin)).exists() and (found := read_template(path)).strip() != opened_as.strip():
            self._on_disk[name] = found
            return False
        try:
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
        self._on_disk[name] = text
        return True

    async def reload(self) -> bool:
        """Takes in the user's template files that were saved since the last look. Returns whether any was."""
        try:
            wording = self._game.wording(self._game.settings_type(**self.log.header.settings), self.edits.folder)
        except (SquidError, TypeError) as error:
            # Without a folder, a framing's file that is gone is no fault: the log has its text.
            if self.edits.folder is None or self.problem == str(error):
                return False
            self.ask, self.problem, self._on_disk = None, str(error), {}
            return True
        on_disk = {name: wording.texts[name] for name in wording.origins}
        saved = {name: text for name, text in on_disk.items() if self._on_disk.get(name) != text}
        self._origins, self._on_disk = wording.origins, on_disk
        if not self.has_unsent_prompt and any(self.texts.get(name) != text for name, text in saved.items()):
            self.texts.pop(self.prompt_name, None)
        self.texts |= saved
        if saved:
            await self.refresh()
        return bool(saved)

    def read_answer(self, text: str) -> Answer:
        assert self.ask is not None
        reading = read_reply(text, self.ask.fields)
        if reading.values is None:
            raise UsageError(str(reading.problem))
        return Answer(reading.values, reading.reasoning)

    def fork(self, seat: SeatSpec | None = None, answer: Answer | None = None) -> Plan:
        self.request()
        if self.stand_in and seat:
            raise UsageError(
                f"{self.stand_in.label} has taken this chair over, so no seat would be asked. "
                "Leave the seat as it is and write an answer, or fork from an earlier ask."
            )
        self.edits.unsent.discard((self.log.header.id, self.key))
        return fork(self.log, self.key, self._condition(self.texts), seat=seat, answer=answer)
