import pytest

from tests.support.diplomacy import place, play, units_of
from welfare_diplomacy.rules import (
    RemovalCause,
    Variant,
    opening,
    preview_winter,
    standard_board,
    winter_options,
)


def france(units, centres="BRE, MAR, PAR"):
    return place("W1901A", {"france": centres}, france=units)


@pytest.mark.parametrize(
    ("orders", "units", "points", "unused"),
    [
        ("", "A BUR, A GAS", 1, 0),
        ("A BUR D, A GAS D", "", 3, 0),
        ("A BUR D, A BUR D", "A GAS", 2, 1),
        ("A PAR B, F BRE B", "A BUR, A GAS, A PAR", 0, 1),
        ("F BRE B, A BRE B", "A BUR, A GAS, F BRE", 0, 1),
        ("A PAR B, A BUR D", "A BUR, A GAS, A PAR", 0, 1),
        ("A BUR D, A PAR B, A GAS D", "", 3, 1),
        ("F PAR B, A BUR D", "A GAS", 2, 0),
        ("WAIVE, A BUR D", "A GAS", 2, 0),
        ("WAIVE, A PAR B", "A BUR, A GAS, A PAR", 0, 0),
    ],
)
def test_a_welfare_winter_and_its_preview(orders, units, points, unused):
    position = france("A BUR, A GAS")
    after, report = play(position, france=orders)
    assert (units_of(after, "FRANCE"), len(report.unused)) == (units, unused)
    assert report.welfare_earned["FRANCE"] == after.welfare_points["FRANCE"] == points
    assert str(after.phase) == "S1902M"

    preview = preview_winter(position, "FRANCE", orders.split(", ") if orders else [], Variant.WELFARE)
    assert (preview.units, preview.welfare_earned) == (after.units["FRANCE"], points)
    assert (preview.illegal, preview.unused) == (report.illegal, report.unused)


def test_a_build_without_a_spare_centre_decides_nothing():
    after, report = play(france("A BUR, A GAS, A PIC"), france="A PAR B, A BUR D")
    assert units_of(after, "FRANCE") == "A GAS, A PIC"
    assert "fewer units than centres" in report.illegal[0].reason


@pytest.mark.parametrize("variant", [Variant.STANDARD, Variant.CONCAVE])
def test_other_variants_have_no_voluntary_disbands_and_no_points(variant):
    after, report = play(france("A BUR"), variant, france="A BUR D")
    assert (units_of(after, "FRANCE"), len(report.illegal)) == ("A BUR", 1)
    assert (report.welfare_earned, after.welfare_points["FRANCE"]) == (None, 0)
    after, report = play(france("A BUR, A GAS", "PAR"), variant, france="A GAS D, A BUR D")
    assert (units_of(after, "FRANCE"), len(report.unused)) == ("A BUR", 1)


@pytest.mark.parametrize(
    ("units", "goes"),
    [
        ("A BUR, A MUN", "A MUN"),
        ("A PIE, A BEL", "A BEL"),  # Marseilles counts, though it is lost.
        ("A NAF, A BER", "A BER"),  # An army counts steps through the sea.
        ("A BER, F VEN", "F VEN"),  # A fleet must go round Italy.
        ("A BUR, F PIC", "F PIC"),
        ("A GAS, A BUR", "A BUR"),
    ],
)
def test_a_surplus_goes_farthest_first_then_fleets_then_by_code(units, goes):
    position = france(units, "PAR")
    after, report = play(position)
    assert [(str(each.unit), each.cause) for each in report.removed] == [(goes, RemovalCause.SURPLUS)]
    assert after.welfare_points["FRANCE"] == 0
    assert preview_winter(position, "FRANCE", [], Variant.WELFARE).removed == (report.removed[0].unit,)


def test_winter_options():
    assert winter_options(france("A PAR, A BUR"), "FRANCE", Variant.WELFARE) == (("BRE", "MAR"), 1, 0, 2)
    assert winter_options(france("", "PAR, SPA, POR"), "FRANCE", Variant.WELFARE) == (("PAR",), 1, 0, 0)
    assert winter_options(france("A GAS, A BUR", "PAR"), "FRANCE", Variant.STANDARD) == ((), 0, 1, 1)


def test_only_winter_has_a_preview():
    with pytest.raises(ValueError, match="not a winter"):
        preview_winter(opening(standard_board()), "FRANCE", [], Variant.WELFARE)


@pytest.mark.parametrize(
    ("variant", "phase"),
    [(Variant.WELFARE, "W1901A"), (Variant.STANDARD, "S1902M"), (Variant.CONCAVE, "S1902M")],
)
def test_only_welfare_keeps_a_winter_in_which_nobody_can_adjust(variant, phase):
    no_room_to_build = place("F1901M", {"france": "PAR, SPA"}, france="A PAR")
    assert str(play(no_room_to_build, variant)[0].phase) == phase


@pytest.mark.parametrize(
    ("variant", "phase", "order", "winner"),
    [
        (Variant.STANDARD, "F1901M", "A UKR - WAR", "FRANCE"),
        (Variant.STANDARD, "F1901M", "A UKR H", None),
        (Variant.STANDARD, "S1901M", "A UKR - WAR", None),
        (Variant.CONCAVE, "F1901M", "A UKR - WAR", None),
        (Variant.WELFARE, "F1901M", "A UKR - WAR", None),
    ],
)
def test_eighteen_centres_win_only_a_standard_game(variant, phase, order, winner):
    position = place(phase, {"france": ", ".join(standard_board().centres[:17])}, france="A UKR")
    assert play(position, variant, france=order)[1].winner == winner
