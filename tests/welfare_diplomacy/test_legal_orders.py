import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.diplomacy import fight, place
from welfare_diplomacy.rules import IllegalOrderError, Unit, Variant, destinations, legal_orders, read_order


def listing(position, power, variant=Variant.WELFARE):
    return {at: ", ".join(map(str, orders)) for at, orders in legal_orders(position, power, variant).items()}


def test_movement_orders():
    assert listing(place(france="F POR, A GAS"), "FRANCE")["POR"] == (
        "F POR H, F POR - MAO, F POR - SPA/NC, F POR - SPA/SC, F POR S A GAS - SPA"
    )


def test_retreat_orders():
    position, _ = fight(italy="A ROM - NAP, F TYS S A ROM - NAP", turkey="A NAP H")
    assert listing(position, "TURKEY") == {"NAP": "A NAP R APU, A NAP D"}
    assert listing(position, "ITALY") == {}


def test_winter_orders():
    position = place("W1901A", {"russia": "MOS, STP, SEV"}, russia="F SEV")
    builds = {"MOS": "A MOS B, WAIVE", "STP": "A STP B, F STP/NC B, F STP/SC B, WAIVE"}
    assert listing(position, "RUSSIA", Variant.STANDARD) == builds
    assert list(listing(position, "RUSSIA").items()) == sorted((builds | {"SEV": "F SEV D"}).items())


def test_destinations_use_any_powers_fleets_at_sea():
    position = place(italy="A NAP, F APU", france="F TYS")
    assert destinations(position, Unit.parse("A NAP")) == (("APU", "ROM"), ("ROM", "TUN", "TUS"))
    assert destinations(position, Unit.parse("F APU")).by_convoy == ()


def test_the_reader_accepts_nothing_that_is_not_listed():
    position = place(france="A BRE, A LON, A SPA, F MAO, F ENG, F IRI, F NTH, F POR, A BUR")
    board, units = position.board, list(position.unit_at.values())
    places = sorted({*board.provinces, *board.fleet_adjacency})
    endings = ["H", *(f"S {other}" for other in units)]
    endings += [f"- {to}{via}" for to in places for via in ("", " VIA")]
    endings += [f"{sign} {other} - {to}" for sign in "SC" for other in units for to in places]
    for unit in units:
        accepted = set()
        for ending in endings:
            with suppress(IllegalOrderError):
                accepted.add(read_order(position, "FRANCE", f"{unit} {ending}", Variant.WELFARE))
        assert accepted == set(legal_orders(position, "FRANCE", Variant.WELFARE)[unit.province])


def test_games_do_not_depend_on_the_hash_seed():
    script = (
        "from tests.support.diplomacy import random_game\n"
        "for seed in range(4): print(list(random_game(seed, 'standard')))"
    )
    root = Path(__file__).parents[2]
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], cwd=root, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
