from tests.support.diplomacy import fight, play, units_of
from welfare_diplomacy.rules import RemovalCause, Result

ATTACK = "A MUN - BUR, A RUH S A MUN - BUR"


def retreats(position):
    return {str(each.unit): " ".join(each.retreats) for each in position.dislodged}


def test_no_retreat_to_an_occupied_province_the_attackers_origin_or_a_standoff():
    after, _ = fight(germany=ATTACK, france="A BUR H, A BRE - GAS, A SPA - GAS")
    assert str(after.phase) == "S1901R"
    assert retreats(after) == {"A BUR": "BEL MAR PAR PIC"}


def test_the_origin_of_a_convoyed_attacker_is_open():
    after, _ = fight(italy="A ROM - NAP VIA, F TYS C A ROM - NAP, A APU S A ROM - NAP", turkey="A NAP H")
    assert retreats(after) == {"A NAP": "ROM"}


def test_a_failed_convoy_makes_no_standoff():
    after, _ = fight(germany=ATTACK, france="A BUR H", england="A LON - BEL, A YOR - BEL, F NTH H")
    assert "BEL" in retreats(after)["A BUR"]


def test_the_loser_of_a_head_to_head_makes_no_standoff():
    after, _ = fight(germany=f"{ATTACK}, A PAR - PIC, A BRE S A PAR - PIC", france="A BUR H, A PIC - PAR")
    assert retreats(after) == {"A BUR": "BEL GAS MAR PAR", "A PIC": "BEL"}


def test_a_unit_with_nowhere_to_go_is_removed_at_once():
    after, report = fight(france="A SPA - POR, F MAO S A SPA - POR", italy="F POR H")
    assert (str(after.phase), after.dislodged, after.units["ITALY"]) == ("F1901M", (), ())
    assert [(str(each.unit), each.cause) for each in report.removed] == [("F POR", RemovalCause.NOWHERE_TO_RETREAT)]


def test_retreats_to_one_province_destroy_both():
    position, _ = fight(germany=f"{ATTACK}, A PAR - PIC, A BRE S A PAR - PIC", france="A BUR H", italy="A PIC H")
    after, report = play(position, france="A BUR R BEL", italy="A PIC R BEL")
    assert "BEL" not in after.unit_at
    assert [each.result for each in report.results] == [Result.BOUNCED] * 2
    assert [each.cause for each in report.removed] == [RemovalCause.RETREAT_BOUNCED] * 2


def test_a_unit_without_a_retreat_order_disbands():
    position, _ = fight(germany=ATTACK, france="A BUR H")
    after, report = play(position)
    assert after.units["FRANCE"] == ()
    assert [(str(each.order), each.implicit) for each in report.results] == [("A BUR D", True)]
    assert [each.cause for each in report.removed] == [RemovalCause.NO_RETREAT_ORDERED]
    assert play(position, france="A BUR D")[1].removed == ()


def test_centres_change_hands_after_the_falls_retreats_and_no_points_are_paid_there():
    position, report = fight("F1901M", germany=f"{ATTACK}, A PIC - PAR", france="A BUR H")
    assert report.centre_changes == ()
    after, report = play(position, france="A BUR R BEL")
    assert units_of(after, "FRANCE") == "A BEL"
    assert report.centre_changes == (("BEL", None, "FRANCE"), ("PAR", "FRANCE", "GERMANY"))
    assert (report.conflicts, report.welfare_earned, any(after.welfare_points.values())) == (
        None,
        None,
        False,
    )


def test_centres_do_not_change_hands_in_spring():
    after, report = fight(germany="A PIC - PAR")
    assert (after.owners["PAR"], report.centre_changes) == ("FRANCE", ())
