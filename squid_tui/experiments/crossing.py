"""Crosses a design's seats and settings into cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path

from engine.condition import BUILT_IN, Condition
from engine.errors import UsageError
from engine.seats import seats_id
from engine.settings import declared
from squid_tui.experiments.batch import Batch, Cell, check_size
from squid_tui.experiments.design import TEMPLATES, Design
from squid_tui.sessions.agents import names_a_file
from squid_tui.sessions.seating import Seating, SeatResolver, player_of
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
    if (count := prod(map(len, [*design.settings.values(), *design.vary.values()]))) > MAX_CONDITIONS:
        raise UsageError(f"Those settings cross into {count:,} conditions, and one run may have {MAX_CONDITIONS:,}.")
    check_size(count * max(1, sum(not _chair(seat) for seat in design.seats)) * len(design.seeds) * design.repeats)
    cells: dict[tuple[str, str], Cell] = {}
    for chosen in product(*design.vary.values()):
        varied = dict(zip(design.vary, chosen, strict=True))
        variant = replace(design, templates=varied.pop(TEMPLATES, design.templates))
        params = {
            key: value for key, value in {**design.params, **varied}.items() if key not in varied or value is not None
        }
        resolver = replace(given, params={**params, **given.params})
        for cell in (_study_cells if design.is_study else _cells)(variant, resolver):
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
    _check_varied(design, batch)
    return batch


def _check_varied(design: Design, batch: Batch) -> None:
    """A factor that changes nothing would be found out only after the run was paid for."""
    if settings := [key for key in design.vary if key in declared(design.game.settings_type)]:
        raise UsageError(f"{settings[0]} is a setting of the game; cross it with --set {settings[0]}=V1,V2.")
    if (params := [key for key in design.vary if key != TEMPLATES]) and not any(cell.models for cell in batch.cells):
        raise UsageError(
            f"Only a model's seat has parameters such as {params[0]}, and there is none; add --seat MODEL."
        )
    names = [Path(each).resolve().name if each else BUILT_IN for each in dict.fromkeys(design.vary.get(TEMPLATES, ()))]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Sessions are labelled by their folder's name, and two are called {twice[0]}. Rename one.")
    played = {cell.condition.templates_folder or BUILT_IN for cell in batch.cells}
    if idle := [name for name in names if name not in played]:
        raise UsageError(
            f"The templates {idle[0]} word this design just as another choice does. Edit one that it uses."
        )


def _cells(design: Design, resolver: SeatResolver) -> Iterator[Cell]:
    if design.rotate and design.population:
        raise UsageError("A population already gives each seat each chair in turn; leave out --rotate.")
    for chosen in product(*design.settings.values()):
        condition = checked_condition(design.game, dict(zip(design.settings, chosen, strict=True)), design.templates)
        if design.population:
            seatings = list(_among(design.population, design.seats, condition, resolver))
        elif design.rotate:
            seatings = list(_rotated(design.seats, condition, resolver))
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


def _rotated(seats: Sequence[str], condition: Condition, resolver: SeatResolver) -> Iterator[Seating]:
    """The plain seats fill the chairs in order, over again if need be, and move on by one for each seating."""
    moving, fixed = [each for each in seats if not _chair(each)], [each for each in seats if _chair(each)]
    free = [chair for chair in condition.chairs if chair.lower() not in map(_chair, fixed)]
    if len(moving) < 2 or len(free) < 2:
        raise UsageError(
            "--rotate needs two or more plain seats, as in --seat A --seat B, and two or more free chairs."
        )
    first = resolver.resolve(moving[0])
    for shift in range(len(moving)):
        placed = [f"{chair}={moving[(place - shift) % len(moving)]}" for place, chair in enumerate(free)]
        (seating,) = resolver.seatings([*placed, *fixed], condition.chairs, None)
        yield Seating(seating.seats, player_of(seating.seats, first))


def _study_cells(design: Design, resolver: SeatResolver) -> Iterator[Cell]:
    from squid_tui.study.twins import twin_cells

    assert design.path
    if design.settings or design.templates or design.population or design.rotate or design.seeds != Design.seeds:
        raise UsageError("A study fixes its own settings, seeds, templates and company; give it only seats.")
    for who in _tested(design.seats, "a participant's chair"):
        yield from (Cell(*cell) for cell in twin_cells(design.path, resolver.resolve(who)))
