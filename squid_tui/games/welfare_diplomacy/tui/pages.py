"""The words on the board: the top line, the table of powers, and the recent orders."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from squid_tui.games.welfare_diplomacy.tui.scenes import power_name
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK
from welfare_diplomacy.events import ExploiterSwitched, Exploiting, PhaseResolved
from welfare_diplomacy.rules import Board, Position, Variant
from welfare_diplomacy.view import View, phase_title

_STANCES: dict[str | None, str] = {"fighting": " raids", "collecting": " reaps"}


def headline(view: View, *, is_mine: bool) -> Text:
    parts = [power_name(view.power) if is_mine else Text("DIPLOMACY", f"bold {PINK}"), Text(view.title, f"bold {GOLD}")]
    if view.round and view.has_press:
        parts.append(Text(f"round {view.round} of {view.rounds}"))
    parts.append(Text("last year" if view.years_left == 1 else f"{view.years_left} years left"))
    if is_mine and view.variant is Variant.WELFARE:
        parts.append(Text(f"{view.position.welfare_points[view.power]} WP", "bold"))
    if is_mine and view.exploiting:
        parts.append(Text(f"the bot is {view.exploiting}", f"bold {PINK}"))
    return Text(" · ").join(parts)


def standings(position: Position, variant: Variant, own: str | None, stances: Mapping[str, Exploiting]) -> Text:
    """`stances` are those of the exploiters that the reader may know of."""
    has_points = variant is Variant.WELFARE
    lines = [Text("          centres units" + "   WP" * has_points, MUTED)]
    for power in position.board.powers:
        figures = f"{len(position.centres[power]):>7}{len(position.units[power]):>6}"
        figures += f"{position.welfare_points[power]:>5}" * has_points
        lines.append(
            Text.assemble(
                "► " if power == own else "  ",
                power_name(power, 8),
                figures,
                (_STANCES.get(stances.get(power), ""), PINK),
            )
        )
    return Text("\n").join(lines)


def recent_orders(recent: Sequence[PhaseResolved]) -> Text:
    lines = []
    for phase in reversed(recent):
        lines.append(Text(phase_title(phase.phase), f"bold reverse {GOLD}"))
        for power, orders in phase.lines_by_power().items():
            lines += [power_name(power), *(Text(f" {order}") for order in orders)]
        lines.append(Text("" if phase.lines_by_power() else " No orders.\n", MUTED))
    return Text("\n").join(lines) or Text("No orders have been carried out yet.", MUTED)


def switch_news(switch: ExploiterSwitched) -> Text:
    way = {"fighting": "fighting for centres", "collecting": "disarming to collect its points"}[switch.to]
    words = f" is an exploiter: from {phase_title(switch.phase)} bot:{switch.bot} plays it, {way}."
    return Text.assemble(power_name(switch.power), (words, PINK))


def news(phase: PhaseResolved, board: Board) -> Text:
    """What a phase changed, for the moment after it."""
    lines = [Text(f"Played: {phase_title(phase.phase)}", f"bold {GOLD}"), Text()]
    for capture in phase.captures:
        loser = (Text(" from ") + power_name(capture.loser)) if capture.loser else Text()
        lines.append(Text.assemble(power_name(capture.gainer), f" takes {board.provinces[capture.centre].name}", loser))
    for power, points in (phase.welfare_earned or {}).items():
        lines.append(Text.assemble(power_name(power, 8), f"{points:+d} WP"))
    for played in phase.orders:
        if played.result == "bounced" or played.dislodged:
            lines.append(Text.assemble(power_name(played.power), f" {played.order}", (f" {played.remark}", MUTED)))
    return Text("\n").join(lines)
