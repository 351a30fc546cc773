"""Crosses a design's seats and settings into cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from engine.condition import Condition
from engine.errors import UsageError
from squid_tui.experiments.batch import Batch, Cell, check_size
from squid_tui.experiments.design import Design
from squid_tui.sessions.agents import names_a_file
from squid_tui.sessions.seating import Seating, SeatResolver, seats_id
from squid_tui.sessions.template_folder import checked_condition

MAX_CONDITIONS = 1000


def _chair(seat: str) -> str:
    """The chair of CHAIR=WHO, and nothing for a plain WHO."""
    name, has_chair, _ = seat.partition("=")
    return name.strip().lower() if has_chair and "/" not in name and not names_a_file(name) else ""


def with_seats(design: Design, seats: Sequence[str]) -> Design:
    """Plain seats take the place of the design's plain ones, and a chair's seat that of the same chair's."""
    given = set(map(_chair, seats))
    return replace(design, seats=[*(seat for seat in design.seats if _chair(seat) not in given), *seats])


def cross(design: Design, given: SeatResolver) -> Batch:
    """`given` holds the endpoint and parameters of the command, which win over the design's."""
    resolver = replace(given, params={**design.params, **given.params})
    cells: dict[tuple[str, str], Cell] = {}
    for cell in (_study_cells if design.is_study else _cells)(design, resolver):
        if any(seat.kind == "human" for seat in cell.seating.seats.values()):
            raise UsageError("`run` has no screen for a person. Use `squid-tui play`, or seat a model or bot.")
        design.game.check_seats(cell.condition.settings, cell.seating.seats.values())
        # Two spellings of one cell are one cell.
        key = cell.condition.fingerprint, seats_id(cell.seating.seats)
        first = cells.setdefault(key, cell)
        if first.seeds is not cell.seeds:
            cells[key] = first._replace(seeds=list(dict.fromkeys([*first.seeds, *cell.seeds])))
    batch = Batch(list(cells.values()), design.repeats)
    given.check_used(batch.seats)
    return batch


def _cells(design: Design, resolver: SeatResolver) -> Iterator[Cell]:
    if (count := prod(map(len, design.settings.values()))) > MAX_CONDITIONS:
        raise UsageError(f"Those settings cross into {count:,} conditions, and one run may have {MAX_CONDITIONS:,}.")
    plain = sum(not _chair(seat) for seat in design.seats)
    check_size(count * max(1, plain) * len(design.seeds) * design.repeats)
    for chosen in product(*design.settings.values()):
        condition = checked_condition(design.game, dict(zip(design.settings, chosen, strict=True)), design.templates)
        if design.population:
            seatings = list(_among(design.population, design.seats, condition, resolver))
        else:
            seatings = resolver.seatings(design.seats, condition.chairs, None)
        yield from (Cell(condition, seating, design.seeds) for seating in seatings)


def _tested(seats: Sequence[str], place: str) -> Sequence[str]:
    if not seats or any(map(_chair, seats)):
        raise UsageError(f"This design chooses {place} for the seat under test; name it as --seat WHO, with no chair.")
    return seats


def _among(population: str, seats: Sequence[str], condition: Condition, resolver: SeatResolver) -> Iterator[Seating]:
    """The population's self-play, which says what each chair is worth, and each seat in each chair."""
    native = resolver.resolve(population)
    everyone = dict.fromkeys(condition.chairs, native)
    yield Seating(everyone, native)
    for tested in map(resolver.resolve, _tested(seats, "each chair in turn")):
        if tested.identity != native.identity:
            yield from (Seating(everyone | {chair: tested}, tested) for chair in condition.chairs)


def _study_cells(design: Design, resolver: SeatResolver) -> Iterator[Cell]:
    from squid_tui.study.twins import twin_cells

    assert design.path
    if design.settings or design.templates or design.population or design.seeds != Design.seeds:
        raise UsageError("A study fixes its own settings, seeds, templates and company; give it only seats.")
    for who in _tested(design.seats, "a participant's chair"):
        yield from (Cell(*cell) for cell in twin_cells(design.path, resolver.resolve(who)))
