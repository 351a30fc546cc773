"""Puts one ask to a model many times, and sums up the spread. Samples are no session's, and are not stored."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import median

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from engine.asks import AnyAsk
from engine.errors import SquidError
from engine.fields import Field, Percent
from engine.models.connect import open_client
from engine.models.seat import ModelSeat
from engine.records import Response, SeatSpec
from engine.seats import Call, Watcher
from engine.text import one_line, visible
from squid_tui.sessions.config import load_keys
from squid_tui.tui.widgets.answer_text import is_prompt_cut, item_in_words
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL

MAX_SAMPLES = 200
_COMMONEST = 8


@dataclass
class Arm:
    name: str
    seat: SeatSpec
    ask: AnyAsk
    responses: list[Response] = field(default_factory=list)
    problem: str | None = None


async def sample(arms: Sequence[Arm], count: int, on_progress: Callable[[], object]) -> None:
    """One call at a time, so that none waits for another and is timed for it; the arms take turns."""
    load_keys()
    clients = {}
    try:
        for _ in range(count):
            for place, arm in enumerate(arms):
                if arm.problem:
                    continue
                try:
                    if place not in clients:
                        clients[place] = await open_client(arm.seat)
                    arm.responses.append(
                        await ModelSeat(arm.seat, clients[place]).respond(Call(arm.ask, (), Watcher()))
                    )
                except SquidError as error:
                    arm.problem = str(error)
                on_progress()
    finally:
        await asyncio.gather(*(client.close() for client in clients.values()))


def _spread(values: Sequence[float | None], digits: int = 0) -> str:
    if not (known := [value for value in values if value is not None]):
        return ""
    return f"{median(known):,.{digits}f} ({min(known):,.{digits}f} to {max(known):,.{digits}f})"


def _answers(arm: Arm, asked: Field) -> str:
    given = [response.values[asked.name] for response in arm.responses if response.values]
    if isinstance(asked, Percent):
        return _spread(given)
    items = Counter(
        item_in_words(item)
        for value in given
        for item in (value or ["none"] if isinstance(value, list | dict) else [value or "none"])
    )
    return "\n".join(f"{count} × {one_line(item)[:40]}" for item, count in items.most_common(_COMMONEST))


def _cost(arm: Arm) -> str:
    costs = [response.effort.cost for response in arm.responses]
    return "unknown" if None in costs or not costs else f"${sum(cost or 0 for cost in costs):.5f}"


def samples_page(arms: Sequence[Arm], count: int, width: int) -> Text:
    table = Table("", *(Column(Text(one_line(arm.name), GOLD)) for arm in arms), box=None, pad_edge=False)

    def add(name: str, figure: Callable[[Arm], str]) -> None:
        table.add_row(Text(name, MUTED), *(Text(figure(arm)) for arm in arms))

    add("calls", lambda arm: f"{len(arm.responses)} of {count}")
    add("readable", lambda arm: f"{sum(not each.problem for each in arm.responses)} of {len(arm.responses)}")
    if any(each.failure == "refused" for arm in arms for each in arm.responses):
        add("refused", lambda arm: str(sum(each.failure == "refused" for each in arm.responses)))
    if any(is_prompt_cut(each) for arm in arms for each in arm.responses):
        add("prompt cut by the server", lambda arm: str(sum(map(is_prompt_cut, arm.responses))))
    for asked in arms[0].ask.fields:
        add(asked.name, partial(_answers, asked=asked))
    add("tokens", lambda arm: _spread([each.effort.completion_tokens for each in arm.responses]))
    add("text tokens", lambda arm: _spread([each.effort.text_tokens for each in arm.responses]))
    add("seconds", lambda arm: _spread([each.effort.seconds for each in arm.responses], 1))
    add("cost", _cost)

    page = Text()
    for segment in Console(width=max(30, width)).render(table):
        page.append(segment.text, segment.style)
    page.append("Figures are the median, then the range.\n", MUTED)
    for arm in arms:
        page.append(f"\n── {one_line(arm.name)} ──\n", f"bold {GOLD}")
        if arm.problem:
            page.append(f"{visible(arm.problem)}\n", f"bold {PINK}")
        for each in arm.responses:
            page.append(f"✗ {visible(each.problem)}\n" if each.problem else "✓ ", PINK if each.problem else TEAL)
            reply = each.exchange.reply if each.exchange else ""
            page.append(f"{'…' * (len(reply) > 300)}{one_line(reply[-300:])}\n")
    return page
