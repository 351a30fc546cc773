import random

import pytest

from tests.support.diplomacy import fight, place
from welfare_diplomacy.rules import MAX_ORDER_LENGTH, IllegalOrderError, Variant, adjudicate, read_order

SPRING = place(
    france="A PAR, A MAR, A BRE, F SPA/NC, F MAO, F ENG, F IRI, F GRE, F STP/SC, F ROM, A WAR",
    germany="A MUN, F NTH",
)
RETREAT, _ = fight(germany="A MUN - BUR, A RUH S A MUN - BUR", france="A BUR H, A PAR H")
WINTER = place("W1901A", {"france": "BRE, MAR, PAR, SPA", "russia": "MOS, STP, SEV"}, france="A MAR", russia="A SEV")


def read(position, text, power="FRANCE"):
    return str(read_order(position, power, text, Variant.WELFARE))


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        (
            "A PAR - BUR",
            "a par-bur|Paris -> Burgundy|PAR→BUR|par — bur|A PAR => BUR|ＰＡＲ－ＢＵＲ|`A PAR - BUR`",
        ),
        ("A PAR - BUR", "move the army in Paris to Burgundy.|Army Paris moves to Burg|France: A PAR - BUR"),
        ("A PAR - BUR", "A PAR - BUR VIA|- A PAR - BUR"),
        ("A PAR H", "par h|hold Paris|A Paris stands|A PAR - holds"),
        ("F SPA/NC H", "F Spa(nc) holds|F SPA H|F SPA/SC H|spain (north coast) hold"),
        (
            "F MAO - SPA/SC",
            "Mid-Atlantic Ocean - Spain (s)|mid atlantic to the south coast of Spain|MID-SPA sc",
        ),
        ("F GRE - BUL/SC", "F GRE - BUL"),
        ("F STP/SC - BOT", "St. Petersburg - Gulf of Bothnia|F StP(sc)-GoB|Saint Petersburg to Bothnia"),
        ("F ENG - NTH", "English Channel - North Sea|ECH - NTH"),
        ("A MAR - SPA", "A MAR - SPA/NC"),
        ("A MAR S A PAR - BUR", "Marseilles supports Paris to Burgundy|mar s par-bur"),
        ("A MAR S A MUN - BUR", "A MAR S German A MUN - BUR|mar supports Germany's army in Munich into bur"),
        ("A PAR S A BRE", "par s bre|A PAR S A BRE H|Paris supports Brest to hold|par support hold bre"),
        ("A MAR S F MAO - SPA", "A MAR S F MAO - SPA/NC|A MAR S F MAO - SPA/EC"),
        ("A BRE - LON VIA", "A BRE - LON|Brest to London via convoy|bre via convoy to lon|A BRE - ENG - LON"),
        ("A BRE - PIC VIA", "bre-pic by convoy|A BRE - PIC via ENG"),
        ("F ENG C A BRE - LON", "Channel convoys Brest to London|F ENG C A BRE - LON VIA"),
        ("A PAR - BUR", "A PAR BUR|par bur|1. A PAR - BUR|army to Bur from Par|A PAR mv BUR|Paris marches to Burgundy"),
        ("A PAR - BUR", "move the army from Paris towards Burgundy|move to BUR from A PAR"),
        ("A PAR H", "A PAR hld|A PAR xxx|Paris remains"),
        ("F MAO - SPA/SC", "F MAO SPA/SC|F MAO - SPAsc|F MAO-SPA-SC|F MAO Spa(s)"),
        ("A MAR S A PAR - BUR", "A MAR SA PAR-BUR|A Mar support to Bur from Par|mar s par bur|A MAR S BUR from PAR"),
        ("A MAR S A PAR - BUR", "support PAR to BUR with MAR|MAR supports the attack on BUR by A PAR|mar spt par-bur"),
        ("A PAR S A BRE", "A PAR SA BRE|A PAR SH BRE|A PAR support to hold BRE|support BRE with PAR"),
        ("A BRE - LON VIA", "A BRE convoy to LON|A BRE convoyed to LON|A BRE - LON (C)|A BRE - LON via F ENG"),
        ("F ENG C A BRE - LON", "F ENG convoy to LON from BRE|F ENC CA BRE-LON|convoy BRE to LON with F ENG"),
        ("F ENG S A BRE - LON", "F ENG S A BRE - LON VIA"),
    ],
)
def test_spellings_of_movement_orders(canonical, spellings):
    assert {read(SPRING, text) for text in [canonical, *spellings.split("|")]} == {canonical}


@pytest.mark.parametrize(
    ("position", "power", "canonical", "spellings"),
    [
        (RETREAT, "FRANCE", "A BUR R GAS", "A BUR - GAS|retreat bur to gas|Burgundy retreats to Gascony"),
        (RETREAT, "FRANCE", "A BUR R GAS", "A BUR GAS|A BUR ret GAS"),
        (RETREAT, "FRANCE", "A BUR D", "disband A BUR|bur disbands|A BUR OTB|A BUR retreats off the board"),
        (WINTER, "FRANCE", "A PAR B", "build A PAR|build an army in Paris|build paris"),
        (WINTER, "FRANCE", "F BRE B", "Build a fleet at Brest"),
        (WINTER, "FRANCE", "A MAR D", "remove Marseilles"),
        (WINTER, "FRANCE", "WAIVE", "waive|Waive build"),
        (WINTER, "RUSSIA", "F STP/NC B", "build F St. Petersburg (north coast)|build stp/nc"),
    ],
)
def test_spellings_of_other_orders(position, power, canonical, spellings):
    assert {read(position, text, power) for text in [canonical, *spellings.split("|")]} == {canonical}


@pytest.mark.parametrize(
    ("position", "text", "reason"),
    [
        (SPRING, "A MUN H", "belongs to Germany"),
        (SPRING, "A BUR H", "no unit in Burgundy"),
        (SPRING, "F PAR H", "an army, not a fleet"),
        (SPRING, "A MAR S F PAR - BUR", "an army, not a fleet"),
        (SPRING, "A PAR - MUN", "not next to Munich"),
        (SPRING, "A PAR - PAR", "already is"),
        (SPRING, "A BRE - TUN", "no chain of fleets"),
        (SPRING, "A MAR - LYO", "cannot go to sea"),
        (SPRING, "F GRE - SER", "cannot go inland"),
        (SPRING, "F ROM - VEN", "along its own coast"),
        (SPRING, "F SPA/SC - LYO", "north coast of Spain cannot reach"),
        (SPRING, "F MAO - SPA", "which coast of Spain you mean: SPA/NC or SPA/SC"),
        (SPRING, "F GRE - BUL/EC", "only BUL/SC"),
        (SPRING, "F MAO - POR/NC", "no separate north coast"),
        (SPRING, "F MAO - POR VIA", "cannot be convoyed"),
        (SPRING, "A PAR S A PAR", "itself"),
        (SPRING, "A PAR S A BRE - PAR", "its own province"),
        (SPRING, "A PAR S A MAR", "where it could move itself"),
        (SPRING, "A PAR S A MUN - GAS", "Munich is not next to Gascony"),
        (SPRING, "F SPA C A MAR - POR", "Only a fleet at sea"),
        (SPRING, "F ENG C F NTH - BRE", "Only an army"),
        (SPRING, "F ENG C A BRE - TUN", "No chain"),
        (SPRING, "F IRI C A BRE - LON", "not needed"),
        (SPRING, "F ENG C A BRE", "A convoy names"),
        (SPRING, "F ENG - NOR", "could mean North Africa"),
        (SPRING, "A WAR - LIV", "Livonia .* or Liverpool"),
        (SPRING, "A PAR - Narnia", "'NARNIA' is neither"),
        (SPRING, "A PAR - BUR - MUN", "one move a turn"),
        (SPRING, "A PAR - BUR, A MAR H", "names one unit"),
        (SPRING, "F MAO (S) POR", "names one unit"),
        (SPRING, "A PAR, BUR", "what it does"),
        (SPRING, "A PAR from BUR", "what it does"),
        (SPRING, "A PAR - BUR with MAR", "'WITH' is neither"),
        (SPRING, "A MAR SF PAR - BUR", "an army, not a fleet"),
        (SPRING, "F ENG convoy to LON", "A convoy names"),
        (SPRING, "A PAR", "what it does"),
        (SPRING, "", "what it does"),
        (SPRING, "A PAR D", "movement phase"),
        (SPRING, "WAIVE", "movement phase"),
        (SPRING, "A PAR H".ljust(MAX_ORDER_LENGTH + 1), "at most 200 characters"),
        (RETREAT, "A BUR R PAR", "occupied"),
        (RETREAT, "A BUR R MUN", "the attack came from there"),
        (RETREAT, "A BUR R GAS VIA", "A retreat names"),
        (RETREAT, "A BUR - GAS VIA", "cannot retreat by convoy"),
        (RETREAT, "A PAR R GAS", "no dislodged unit in Paris"),
        (RETREAT, "A BUR H", "retreat phase"),
        (WINTER, "A SPA B", "own home centres"),
        (WINTER, "A MAR B", "already there"),
        (WINTER, "F PAR B", "inland"),
        (WINTER, "build Brest", "an army or a fleet"),
        (WINTER, "A SEV D", "belongs to Russia"),
        (WINTER, "A MAR H", "winter"),
    ],
)
def test_an_illegal_order_says_why(position, text, reason):
    with pytest.raises(IllegalOrderError, match=reason):
        read(position, text)


@pytest.mark.parametrize(("text", "reason"), [("F STP B", "which coast"), ("A WAR B", "no longer own")])
def test_russian_builds(text, reason):
    with pytest.raises(IllegalOrderError, match=reason):
        read(WINTER, text, "RUSSIA")


def test_any_text_gives_an_order_or_one_printable_sentence():
    dice = random.Random(1)
    words = [*"AF--SCHRDB/", "PAR", "BUR", "BRE", "SPA", "MAO", "STP", "VIA", "WAIVE", "/NC", "SPA/EC", "(s)"]
    words += ["north coast of", "German", "\x1b[2J", "\x00", "\ud800", "ß", "ﷺ", "🙂", "\n", "-PAR" * 45]
    orders = [
        "A BRE - LON VIA",
        "F MAO - SPA/SC",
        "F ENG C A BRE - LON",
        "A PAR S A BRE",
        "A BUR R GAS",
        "F BRE B",
    ]
    legal = 0
    for _ in range(2500):
        parts = dice.choice(orders).split()
        for _ in range(dice.randrange(4)):
            at = dice.randrange(len(parts) + 1)
            parts[at : at + dice.randrange(2)] = dice.choices(words, k=dice.randrange(3))
        text = " ".join(parts)
        for position in (SPRING, RETREAT, WINTER):
            _, report = adjudicate(position, {"FRANCE": [text]}, Variant.WELFARE)
            if report.illegal:
                reason = report.illegal[0].reason
                assert reason.isprintable() and reason.endswith(".") and ". " not in reason
            else:
                assert read(position, text) in {str(each.order) for each in report.results}
                legal += 1
    assert legal > 500
