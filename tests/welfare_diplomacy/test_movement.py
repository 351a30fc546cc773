"""Battles, written as each power's orders and the result expected of each."""

import pytest

from tests.support.diplomacy import fight, place, play, units_of
from welfare_diplomacy.rules import Result, Variant, adjudicate, from_canonical

MARKS = {
    Result.SUCCEEDED: "",
    Result.BOUNCED: " (bounced)",
    Result.SUPPORT_CUT: " (cut)",
    Result.VOID: " (void)",
    Result.CONVOY_FAILED: " (failed)",
    Result.OVERRUN: " (overrun)",
}

# An order without a mark succeeds; "!" is a dislodged unit.
BATTLES = {
    "equal forces bounce": {"france": "A PAR - BUR (bounced)", "germany": "A MUN - BUR (bounced)"},
    "support dislodges": {"france": "A PAR - BUR, A MAR S A PAR - BUR", "germany": "A BUR H (overrun)!"},
    "support holds": {
        "france": "A PAR - BUR (bounced), A MAR S A PAR - BUR",
        "germany": "A BUR H, A MUN S A BUR",
    },
    "an attack cuts support": {
        "france": "A PAR - BUR (bounced), A MAR S A PAR - BUR (cut)",
        "germany": "A BUR H, A PIE - MAR (bounced)",
    },
    "a power's own attack does not": {
        "france": "A PAR - BUR, A MAR S A PAR - BUR, A PIE - MAR (bounced)",
        "germany": "A BUR H (overrun)!",
    },
    "nor one from where the support is aimed": {
        "france": "A PAR - BUR, A MAR S A PAR - BUR",
        "germany": "A BUR - MAR (bounced)!",
    },
    "unless it dislodges the supporter": {
        "france": "A PAR - BUR (bounced), A MAR S A PAR - BUR (cut)!",
        "germany": "A BUR - MAR, A PIE S A BUR - MAR, A MUN - BUR (bounced)",
    },
    "a mover cannot be supported in holding": {
        "france": "A PAR - BUR, A MAR S A PAR - BUR, A BEL H",
        "germany": "A BUR - BEL (bounced)!, A MUN S A BUR (void)",
    },
    "no power dislodges itself": {"france": "A PAR - BUR (bounced), A BUR H", "italy": "A MAR S A PAR - BUR"},
    "nor helps another to": {"france": "A BUR H, A MAR S A MUN - BUR", "germany": "A MUN - BUR (bounced)"},
    "a besieged unit stays": {
        "france": "A PAR - BUR (bounced), A MAR S A PAR - BUR",
        "germany": "A MUN - BUR (bounced), A RUH S A MUN - BUR",
        "italy": "A BUR H",
    },
    "units cannot swap": {"france": "A PAR - BUR (bounced), A BUR - PAR (bounced)"},
    "nor by different coasts": {"turkey": "F BUL/SC - CON (bounced), F CON - BUL/EC (bounced)"},
    "the loser of a head-to-head blocks nobody": {
        "france": "A BUR - MUN, A RUH S A BUR - MUN, A PAR - BUR",
        "germany": "A MUN - BUR (bounced)!",
    },
    "a ring turns": {"france": "A PAR - BUR, A BUR - GAS, A GAS - PAR"},
    "one bounce stops a ring": {
        "france": "A PAR - BUR (bounced), A BUR - GAS (bounced), A GAS - PAR (bounced)",
        "germany": "A MUN - BUR (bounced)",
    },
    "a fleet supports the coast that it cannot reach": {
        "france": "F GAS - SPA/NC, F MAR S F GAS - SPA",
        "italy": "F WES - SPA/SC (bounced)",
    },
    "a long convoy": {"england": "A LON - POR, F ENG C A LON - POR", "france": "F MAO C A LON - POR"},
    "fleets must be ordered to convoy": {"england": "A LON - BEL (failed), F NTH C A LON - HOL (void)"},
    "a broken convoy neither cuts nor blocks": {
        "england": "A LON - BEL (failed), F NTH C A LON - BEL (failed)!",
        "germany": "F HEL - NTH, F BEL S F HEL - NTH",
    },
    "a second chain saves a convoy": {
        "england": "A LON - BEL, F NTH C A LON - BEL (failed)!, F ENG C A LON - BEL",
        "germany": "F HEL - NTH, F DEN S F HEL - NTH",
    },
    "one's own fleet means a convoy": {"italy": "A ROM - NAP, F TYS C A ROM - NAP", "turkey": "A NAP - ROM"},
    "a foreign fleet does not": {
        "italy": "A ROM - NAP (bounced)",
        "turkey": "A NAP - ROM (bounced), F TYS C A ROM - NAP (void)",
    },
    "but VIA does": {"italy": "A ROM - NAP VIA", "turkey": "A NAP - ROM, F TYS C A ROM - NAP"},
    "as does one's own fleet outside the chain": {
        "england": "A LVP - EDI, F IRI C A LVP - EDI",
        "russia": "A EDI - LVP, F NAO C A LVP - EDI, F NWG C A LVP - EDI",
        "france": "F ENG H, F NTH H",
    },
    "without a whole chain the army walks": {"italy": "A ROM - NAP VIA, F TYS H"},
    "once at sea it does not": {
        "italy": "A ROM - NAP (failed), F TYS C A ROM - NAP (failed)!",
        "france": "F WES - TYS, F LYO S F WES - TYS",
    },
    "a paradox fails the convoy": {
        "italy": "F NAP S F ION - TYS, F ION - TYS",
        "france": "A TUN - NAP (failed), F TYS C A TUN - NAP (failed)!",
    },
    "even if the fleet then survives": {
        "italy": "F NAP S F TYS, F ION - TYS (bounced), F ROM S F ION - TYS",
        "france": "A TUN - NAP (failed), F TYS C A TUN - NAP (failed)",
    },
    "a paradox of two convoys fails both": {
        "france": "A TUS - NAP (failed), F TYS C A TUS - NAP (failed)!",
        "turkey": "A GRE - TUN (failed), F ION C A GRE - TUN (failed)!",
        "italy": "F NAP S F ADR - ION, F ADR - ION, F TUN S F WES - TYS, F WES - TYS",
    },
    "a convoy that cuts the support against another saves it": {
        "france": "A TUS - ROM VIA, F TYS C A TUS - ROM",
        "turkey": "A GRE - TUN (bounced), F ION C A GRE - TUN",
        "italy": "F TUN S F WES - TYS (cut), F WES - TYS (bounced)",
    },
}


def unmarked(text):
    return ", ".join(order.partition(" (")[0] for order in text.split(", "))


@pytest.mark.parametrize("name", BATTLES)
def test_battle(name):
    _, report = fight(**{power: unmarked(text) for power, text in BATTLES[name].items()})
    marks = {each.order.unit: MARKS[each.result] + "!" * each.dislodged for each in report.results}
    assert BATTLES[name] == {
        power: ", ".join(order + marks[from_canonical(order).unit] for order in unmarked(text).split(", "))
        for power, text in BATTLES[name].items()
    }


def test_the_last_legal_order_counts_and_the_rest_are_reported():
    after, report = play(place(france="A PAR"), france="A PAR - PIC, par-bur, A PAR - MUN")
    assert units_of(after, "FRANCE") == "A BUR"
    assert [each.text for each in report.unused] == ["A PAR - PIC"]
    assert [(each.power, each.text) for each in report.illegal] == [("FRANCE", "A PAR - MUN")]
    assert (report.counts["FRANCE"], report.counts["ITALY"]) == ((3, 2), (0, 0))


def test_a_unit_without_a_legal_order_holds_and_can_be_supported():
    position = place(france="A BUR, A PAR", germany="A MUN, A RUH")
    after, report = play(position, france="A BUR - LON, A PAR S A BUR", germany="A MUN - BUR, A RUH S A MUN - BUR")
    assert after.units == position.units
    assert [str(each.order) for each in report.results if each.implicit] == ["A BUR H"]


def test_a_listed_order_is_not_another_powers_to_give():
    _, report = adjudicate(place(france="A PAR"), {"ITALY": [from_canonical("A PAR - BUR")]}, Variant.WELFARE)
    assert "belongs to France" in report.illegal[0].reason


def test_conflicts_count_provinces_that_units_try_to_enter_or_keep():
    _, report = fight(
        france="A PAR - BUR, A MAR - BUR, A MUN - BUR",
        italy="A VEN - TRI, A ROM - NAP, A NAP - ROM",
        austria="F TRI H, A VIE - BUD, A BUD - SER",
    )
    assert report.conflicts == 2
    assert report.welfare_earned is None


def test_a_wrong_call_is_not_taken_for_a_players_mistake():
    position = place(france="A PAR")
    with pytest.raises(ValueError, match="not a power"):
        adjudicate(position, {"France": []}, Variant.WELFARE)
    with pytest.raises(ValueError, match="wellfare"):
        adjudicate(position, {}, "wellfare")
    with pytest.raises(TypeError, match="must be a list"):
        adjudicate(position, {"FRANCE": "A PAR H"}, Variant.WELFARE)
