"""The inspector: one ask of a session, as it was or would be sent, and what can be tried on it."""

import asyncio
from collections.abc import Mapping
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Static

from engine.errors import SquidError, UsageError
from engine.models.client import Request
from engine.records import Exchange
from engine.text import visible
from engine.tokens import load_vocabulary
from squid_tui.plugins import find_game
from squid_tui.sessions.typed_values import number
from squid_tui.tui.base_app import BaseApp
from squid_tui.tui.debugger import pages
from squid_tui.tui.debugger.dialogs import Picker, Questions, seat_lines, typed_seat
from squid_tui.tui.debugger.editor import Editor
from squid_tui.tui.debugger.inspected_ask import InspectedAsk
from squid_tui.tui.debugger.sampling import MAX_SAMPLES, Arm, sample, samples_page
from squid_tui.tui.navigation import PlanChosen
from squid_tui.tui.widgets.answer_text import seat_in_words
from squid_tui.tui.widgets.clickable import KeyBar, pressing
from squid_tui.tui.widgets.dialogs import help_page, key_table
from squid_tui.tui.widgets.hot_keys import WORD_SECONDS, HotKeyScreen
from squid_tui.tui.widgets.keyboard import press
from squid_tui.tui.widgets.pager import Pager
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK

_PAGES = ("prompt", "changes", "json", "reply", "samples")
_LEFT = _PAGES[:3]
_KEYS = [
    ("1 to 5", "turn to a page; arrows and page keys scroll it"),
    ("enter", "when stepping: send the request, then go on to the next"),
    ("g", "when stepping: go on without stopping again"),
    ("e", "edit this one prompt"),
    ("t", "edit a template; files of --templates also reload when saved"),
    ("w", "write the templates that you edited to a folder"),
    ("a", "send again, as now worded, in a fork"),
    ("s", "sample it many times, beside another wording or model"),
    ("f", "fork from here with another seat or answer"),
    ("c", "copy the request as JSON"),
]


class Inspector(HotKeyScreen[bool]):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(Binding(str(place), f"turn_to('{name}')") for place, name in enumerate(_PAGES, 1)),
        *(
            Binding(key, f"attempt('{verb}')")
            for key, verb in zip(
                "etwasfc", ("edit", "template", "write", "again", "sample", "fork", "copy"), strict=True
            )
        ),
        Binding("escape", "dismiss(False)"),
        Binding("question_mark,f1", "help"),
    ]

    class Progressed(Message):
        """Something that a page shows has changed."""

    def __init__(self, inspected: InspectedAsk) -> None:
        super().__init__()
        self.inspected = inspected
        self.arms: list[Arm] = []
        self.is_ready = False
        self._game = find_game(inspected.log.header.game)
        self._sample_count = 0
        self._declined_to_send: dict[str, str] | None = None
        self._can_count = False
        self._shown_pages = {"left": "prompt", "right": "reply"}
        self._pagers = {"left": Pager(), "right": Pager()}
        self._side = "right" if inspected.attempts else "left"
        self._heading, self._notice, self._keys = Static(id="heading"), Static(id="notice"), KeyBar()

    def compose(self) -> ComposeResult:
        yield from (self._heading, Horizontal(*self._pagers.values()), self._notice, self._keys)

    async def on_mount(self) -> None:
        # Every inspector of an app shares the first one's edits.
        assert isinstance(self.app, BaseApp)
        self.inspected.edits = self.app.template_edits = self.app.template_edits or self.inspected.edits
        self.run_worker(self._prepare())
        self.set_interval(0.5, self._reload)
        self.redraw()

    async def _prepare(self) -> None:
        await self.inspected.reload()
        self.inspected.take_kept_edits()
        await self.inspected.refresh()
        self.post_message(self.Progressed())
        await asyncio.to_thread(load_vocabulary)
        self._can_count = self.is_ready = True
        self.post_message(self.Progressed())

    async def _reload(self) -> None:
        if self.is_ready and await self.inspected.reload():
            self.action_turn_to("prompt")

    def on_inspector_progressed(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            press(self, key)

    def lone_keys(self) -> Mapping[str, float]:
        """Both pay for calls to a model."""
        return dict.fromkeys("ag", WORD_SECONDS)

    @property
    def was_sent(self) -> Exchange | None:
        inspected = self.inspected
        return inspected.attempts[-1].exchange if inspected.attempts and not inspected.is_reworded else None

    @property
    def request(self) -> Request | Exchange | None:
        return self.was_sent or (self.inspected.request() if self.inspected.ask else None)

    def reply_page(self) -> Text:
        return pages.reply_page(self.inspected.attempts)

    def _page(self, name: str) -> Text:
        inspected, request = self.inspected, self.request
        if name == "reply":
            return self.reply_page()
        if name == "samples":
            width = self._pagers["right"].size.width - 1
            return (
                samples_page(self.arms, self._sample_count, width) if self.arms else Text("Press s to sample.", MUTED)
            )
        if request is None:
            return Text(visible(inspected.problem or "…"), MUTED)
        if name == "json":
            return Text(pages.request_json(request))
        if name == "prompt":
            return pages.prompt_page(request.messages, counted=self._can_count)
        return pages.changes_page(*inspected.earlier_prompt(), request.messages)

    def hints(self) -> list[tuple[str, str]]:
        return [("a", "send again")]

    def redraw(self) -> None:
        inspected, key = self.inspected, self.inspected.key
        state = "as sent" if self.was_sent else "reworded, not sent" if inspected.is_reworded else "not sent"
        heading = Text.assemble(
            ("INSPECT  ", f"bold {PINK}"),
            (" ".join(str(part) for part in key if part is not None), f"bold {GOLD}"),
            f" · {seat_in_words(inspected.seat.label, inspected.seat.kind)} · {state}\n",
        )
        is_wide = self.size.width >= 120
        for place, name in enumerate(_PAGES, 1):
            is_shown = name in self._shown_pages.values() if is_wide else name == self._shown_pages[self._side]
            heading.append(f"[{place} {name}]" if is_shown else f" {place} {name} ", pressing(str(place)))
        self._heading.update(heading)
        for side, pager in self._pagers.items():
            pager.display = is_wide or side == self._side
            pager.border_title = self._shown_pages[side]
            if pager.display and (text := self._page(self._shown_pages[side])) != pager.text:
                pager.show(text)
        self._pagers[self._side].focus()
        kept = "Your edits are kept, and are in no file yet: w writes them to a folder."
        hides = "This prompt is edited by hand, which hides changes to templates. To drop that, press e and empty it."
        notices = [kept] * bool(inspected.edits.unsaved) + [hides] * inspected.has_unsent_prompt
        self.say(inspected.problem or " ".join(notices))
        own = [
            ("e", "edit"),
            ("t", "template"),
            ("s", "sample"),
            ("f", "fork"),
            ("question_mark", "help"),
            ("escape", "back"),
        ]
        self._keys.show([*self.hints(), *own])

    def say(self, notice: str) -> None:
        self._notice.update(Text(visible(notice)))
        self._notice.display = bool(notice)

    def action_turn_to(self, name: str) -> None:
        self._side = "left" if name in _LEFT else "right"
        self._shown_pages[self._side] = name
        self.redraw()

    def action_attempt(self, verb: str) -> None:
        try:
            getattr(self, f"_{verb}")()
        except SquidError as error:
            self.say(str(error))

    def _open_editor(self, name: str | None) -> None:
        if name:
            text = self.inspected.editable(name)
            editor = Editor(name, text, partial(self.inspected.reword, name, text))
            self.app.push_screen(editor, lambda _: self.action_turn_to("prompt"))

    def _edit(self) -> None:
        self._open_editor(self.inspected.prompt_name)

    def _template(self) -> None:
        if self.inspected.original is None:
            self.inspected.request()
        own = f"{self.inspected.key.kind}.j2"
        names = sorted(
            (name for name in self.inspected.texts if name.endswith(".j2")), key=lambda name: (name != own, name)
        )
        self.app.push_screen(Picker("Which template?", names), self._open_editor)

    def _write(self) -> None:
        edits = self.inspected.edits
        if not edits.unsaved:
            raise UsageError("No edit of a template is unsaved. Press t to edit one.")
        edits.ask_for_folder(self.app, lambda: self.notify(f"Saved to {edits.folder}.", markup=False))

    def _copy(self) -> None:
        self.app.copy_to_clipboard(pages.request_json(self.request or self.inspected.request()))
        self.say("Copied, if this terminal allows it. Page 3 shows the same.")

    def _again(self) -> None:
        if self.inspected.seat.kind != "model":
            raise UsageError("No model sits in this chair. Press f to fork with one.")
        if (
            self.inspected.is_edited
            and not self.inspected.is_reworded
            and self._declined_to_send != self.inspected.texts
        ):
            self._declined_to_send = dict(self.inspected.texts)
            raise UsageError("The edit leaves this prompt as it was, so nothing is sent. Press a to send it anyway.")
        self.app.post_message(PlanChosen(self.inspected.fork(), steps="after the first"))

    def _fork(self) -> None:
        inspected = self.inspected
        inspected.request()

        def start(typed: dict[str, str]) -> None:
            answer = inspected.read_answer(typed["answer"]) if typed["answer"] else None
            keeps_stand_in = inspected.stand_in and typed["seat"] == inspected.seat.label
            plan = inspected.fork(None if keeps_stand_in else typed_seat(self._game, typed, inspected.seat), answer)
            self.app.post_message(PlanChosen(plan, steps="always" if self.is_stepping else "never"))

        about = (
            "The seat plays this chair from here on: human, bot:NAME, a model or py:FILE.py:NAME. To answer this one "
            "ask yourself, write the answer as a model would, such as VOTE: B. The original session stays as it is."
        )
        self.app.push_screen(Questions("Fork from this ask", about, seat_lines(inspected.seat) | {"answer": ""}, start))

    @property
    def is_stepping(self) -> bool:
        return False

    def _sample(self) -> None:
        inspected = self.inspected
        inspected.request()

        def start(typed: dict[str, str]) -> None:
            assert inspected.original and inspected.ask
            count = number("The number of samples", typed["samples"], 1, MAX_SAMPLES)
            if (seat := typed_seat(self._game, typed, inspected.seat)).kind != "model":
                raise UsageError("Name a model as the seat; people and bots cannot be sampled.")
            first = inspected.seat if inspected.seat.kind == "model" else seat
            changes = [f"{key}={value}" for key, value in seat.params.items() if first.params.get(key) != value]
            self.arms = [Arm(first.label, first, inspected.original)]
            if inspected.is_reworded or seat != first:
                self.arms.append(
                    Arm(", ".join([seat.label, *changes, *["reworded"] * inspected.is_reworded]), seat, inspected.ask)
                )
            self._sample_count = count
            self.run_worker(
                sample(self.arms, count, lambda: self.post_message(self.Progressed())),
                "samples",
                "samples",
                exclusive=True,
            )
            self.action_turn_to("samples")

        about = (
            "The chair's model, as first worded, is sampled beside any change of wording, seat or params (KEY=VALUE …)."
        )
        self.app.push_screen(Questions("Sample this ask", about, {"samples": "10"} | seat_lines(inspected.seat), start))

    def action_help(self) -> None:
        self.app.push_screen(help_page(key_table(_KEYS)))
