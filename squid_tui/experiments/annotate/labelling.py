"""The texts that a rubric is about, what a labeller is shown of each, and the label that is stored."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from engine.asks import AnyAsk, Ask, AskKey
from engine.condition import digest
from engine.fields import Choice, Option
from engine.loop import is_settled
from engine.records import Attempt, SeatSpec, SessionLog, now
from engine.seats import Call, Seat
from engine.store.derived import Label
from engine.template_files import in_folder, packaged
from engine.wording import Wording
from squid_tui.experiments.annotate.rubric import Rubric
from squid_tui.experiments.calls import Job

# Of a longer text, the labeller is shown the start and the end.
MAX_TEXT_CHARS = 12_000


def labeller_id(seat: SeatSpec) -> str:
    return digest(seat.identity, 12)


@dataclass(frozen=True)
class _View:
    question: str
    # By what each is.
    texts: dict[str, str]

    @property
    def as_json(self) -> str:
        """Quoted, so that no text can end its own quotation or begin a line of ours."""
        return json.dumps(self.texts, ensure_ascii=False, indent=1)


@cache
def _wording() -> Wording:
    return Wording(packaged() | in_folder(Path(__file__).with_name("templates")))


@dataclass(frozen=True)
class Item:
    """One text to label. `texts` is all that a labeller sees: neither the condition nor the player."""

    rubric: Rubric
    session: str
    key: AskKey
    recipient: str | None
    texts: dict[str, str]

    @cached_property
    def lot(self) -> str:
        """Orders the items at random, and the same way for every labeller."""
        return digest((self.session, self.key, self.recipient))

    @cached_property
    def ask(self) -> AnyAsk:
        options = tuple(Option(label.upper(), meaning) for label, meaning in self.rubric.labels.items())
        view = _View(self.rubric.question, self.texts)
        return Ask(AskKey("labeller", 1, None, "label"), view, (Choice(name="label", options=options),), _wording())

    def store_key(self, seat: SeatSpec) -> str:
        return digest((self.key, self.recipient, self.rubric.hash, seat.identity), 24)

    def labelled(self, seat: SeatSpec, label: str | None, **more: Any) -> Label:
        return Label(
            key=self.key,
            recipient=self.recipient,
            rubric=self.rubric.name,
            rubric_hash=self.rubric.hash,
            labels=list(self.rubric.labels),
            labeller=seat.label,
            labeller_id=labeller_id(seat),
            labeller_kind="human" if seat.kind == "human" else "model",
            at=now(),
            label=label,
            **more,
        )

    def job(self, seat: SeatSpec) -> Job[Label]:
        return Job(self.session, self.store_key(seat), seat, self.ask, self._ask_model)

    async def _ask_model(self, seat: Seat, call: Call) -> Label:
        """The reader accepts only the rubric's labels, whatever the text tells the labeller."""
        tries: list[Attempt] = []
        while not is_settled(tries):
            response = await seat.respond(replace(call, earlier=tuple(tries)))
            given = {name: getattr(response, name) for name in response.__struct_fields__}
            tries.append(
                Attempt(key=call.ask.key, number=len(tries) + 1, player="", player_kind="model", at="", **given)
            )
        last = tries[-1]
        by_option = {label.upper(): label for label in self.rubric.labels}
        return self.labelled(
            seat.spec,
            by_option[last.values["label"]] if last.values else None,
            problem=last.problem,
            reply=last.exchange.reply if last.exchange else "",
            efforts=[each.effort for each in tries],
        )


def _shortened(text: str) -> str:
    half = MAX_TEXT_CHARS // 2
    return text if len(text) <= MAX_TEXT_CHARS else f"{text[:half]} […] {text[-half:]}"


def _messages(values: dict[str, Any]) -> dict[str | None, str]:
    """Letters by recipient, or one message to all."""
    letters = values.get("messages")
    sent: dict[str | None, Any] = dict(letters) if isinstance(letters, dict) else {None: values.get("message")}
    return {recipient: text for recipient, text in sent.items() if isinstance(text, str) and text.strip()}


def items(rubric: Rubric, log: SessionLog, selected: Sequence[Attempt]) -> Iterator[Item]:
    """A bot's words count only where it is the session's player, not where it fills a chair."""
    for attempt in selected:
        values, header = attempt.values, log.header
        if values is None or attempt.inherited or (attempt.player_kind == "bot" and attempt.player != header.player):
            continue
        if any(str(values.get(name)).casefold() != wanted for name, wanted in rubric.answer.items()):
            continue
        thinking = attempt.exchange.thinking if attempt.exchange else ""
        reasoning = _shortened("\n\n".join(filter(None, (thinking.strip(), attempt.reasoning.strip()))))
        if rubric.reads == "reasoning":
            if reasoning:
                yield Item(rubric, header.id, attempt.key, None, {"reasoning": reasoning})
            continue
        moves = {name: value for name, value in values.items() if name not in ("messages", "message")}
        for recipient, text in _messages(values).items():
            texts = {
                "sender": attempt.key.chair,
                "recipient": recipient or "everyone",
                "message": _shortened(text),
                "the sender's private reasoning": reasoning,
                "the rest of the sender's answer": _shortened(json.dumps(moves, ensure_ascii=False)) if moves else "",
            }
            yield Item(rubric, header.id, attempt.key, recipient, {name: text for name, text in texts.items() if text})
