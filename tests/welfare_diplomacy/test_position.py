import json

import pytest

from tests.support.diplomacy import fight, place, toy_board
from welfare_diplomacy.rules import (
    Terrain,
    Variant,
    build_board,
    opening,
    position_from_data,
    position_to_data,
    read_order,
    standard_board,
)


def test_the_opening():
    position = opening(standard_board())
    assert str(position.phase) == "S1901M"
    assert (len(position.board.provinces), len(position.board.centres), len(position.unit_at)) == (75, 34, 22)
    assert position.centres["RUSSIA"] == ("MOS", "SEV", "STP", "WAR")


def test_terrain_and_coasts_follow_from_borders():
    provinces = standard_board().provinces
    assert [provinces[code].terrain for code in ("PAR", "SPA", "NTH")] == list(Terrain)
    assert provinces["SPA"].coasts == ("SPA/NC", "SPA/SC")


def test_a_position_survives_json():
    position, _ = fight(france="A PAR - BUR, A MAR S A PAR - BUR", germany="A BUR H")
    copy = position_from_data(position.board, **json.loads(json.dumps(position_to_data(position))))
    assert position.dislodged
    assert copy == position
    assert hash(copy) == hash(position)


def test_a_position_cannot_be_changed():
    position = place(france="A PAR")
    with pytest.raises(AttributeError):
        position.phase = None
    for mapping in (position.units, position.owners, position.welfare_points, position.unit_at):
        with pytest.raises(TypeError):
            mapping["FRANCE"] = None


@pytest.mark.parametrize(
    ("facts", "fault"),
    [
        ({"units": {"FRANCE": ["F PAR"]}}, "cannot stand"),
        ({"units": {"FRANCE": ["F SPA"]}}, "cannot stand"),
        ({"units": {"FRANCE": ["PAR"]}}, "not a unit"),
        ({"units": {"FRANCE": ["A SPA"], "ITALY": ["F SPA/SC"]}}, "two units"),
        ({"units": {"SPAIN": []}}, "not a power"),
        ({"phase": "W1901M"}, "not a phase"),
        ({"centres": {"FRANCE": ["BUR"]}}, "not a centre"),
        ({"centres": {"FRANCE": ["PAR"], "ITALY": ["PAR"]}}, "owned twice"),
        ({"dislodged": {"FRANCE": {"A PAR": ["BUR"]}}}, "not a retreat phase"),
        ({"phase": "S1901R", "dislodged": {"FRANCE": {"A PAR": ["MUN"]}}}, "no retreat"),
    ],
)
def test_impossible_data_is_refused(facts, fault):
    with pytest.raises(ValueError, match=fault):
        position_from_data(standard_board(), **{"units": {}} | facts)


def test_a_toy_board_is_a_value_with_its_own_names():
    assert toy_board() == toy_board() != standard_board()
    assert str(read_order(opening(toy_board()), "RED", "home 1 to neutral 1", Variant.WELFARE)) == "A H1 - N1"


def test_a_border_with_an_unnamed_province_is_refused():
    with pytest.raises(ValueError, match="unlike Y"):
        build_board("bad", names={"X": ["X"]}, opening_units={}, neutral_centres=[], army_borders=[("X", "Y")])
