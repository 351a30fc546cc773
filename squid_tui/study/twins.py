"""A study's games with a model, or a bot, where a person would sit."""

from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from engine.condition import Condition
from engine.game import AnyGame
from engine.records import SeatSpec
from squid_tui.sessions.seating import Seating
from squid_tui.sessions.toml_files import blaming
from squid_tui.study.definition import seated
from squid_tui.study.loading import load_study
from squid_tui.study.lock import check_lock_at


def study_game(study_path: Path) -> AnyGame:
    return load_study(study_path).game


def check_unchanged(study_path: Path, store_path: Path) -> None:
    """A model that played other games than the participants did would be nobody's twin."""
    study = load_study(study_path)
    with blaming(study_path):
        check_lock_at(store_path, study)


def twin_cells(study_path: Path, seat_spec: SeatSpec) -> list[tuple[Condition, Seating, list[int]]]:
    """Every condition on every seed. Where the seed draws the chair, there is a cell for each chair.

    At a table, the seat takes the chairs of all its people.
    """
    study = load_study(study_path)
    company = study.company
    if company and company.label == seat_spec.label:
        # A session's rows are about the chairs that bear the player's label.
        company = replace(company, label=f"{company.label} (company)")
    cells = []
    for condition in map(study.condition, study.conditions):
        seeds: dict[frozenset[str], list[int]] = defaultdict(list)
        for seed in study.seeds:
            seeds[frozenset(study.chairs_on(condition, seed))].append(seed)
        cells += [(condition, seated(condition, chairs, seat_spec, company), own) for chairs, own in seeds.items()]
    return cells
