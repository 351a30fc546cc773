"""What a scene says can be read from the painted text alone, without its colours."""

import re
from collections import Counter
from dataclasses import replace
from itertools import cycle

import pytest
from rich.cells import cell_len

from squid_tui.games.welfare_diplomacy.tui.map import Arrow, Scene, Unit, legend, paint
from squid_tui.games.welfare_diplomacy.tui.map.europe import europe
from squid_tui.games.welfare_diplomacy.tui.map.lettering import inscriptions
from welfare_diplomacy.rules import standard_board

LAND = europe()

POWERS = {power[0]: power for power in standard_board().powers}
OWNERS = dict(zip((code for code, p in LAND.provinces.items() if p.is_centre), cycle(standard_board().powers)))
BORDERS = {
    frozenset(LAND.codes[symbol] for symbol in quarters if symbol in LAND.codes)
    for row in LAND.cells
    for quarters in row
}
NEIGHBOURS = sorted((one, other) for pair in BORDERS if len(pair) == 2 for one in pair for other in pair - {one})
HEADINGS = {"▲": (0, -1), "►": (1, 0), "▼": (0, 1), "◄": (-1, 0)}


def crowded(coast=None):
    """A unit in every province; in those with two coasts an army, or a fleet on the first or second."""
    units = []
    for (code, province), power in zip(LAND.provinces.items(), cycle(standard_board().powers)):
        if province.coasts and coast is not None:
            units.append(Unit(power, "F", f"{code}/{sorted(province.coasts)[coast]}"))
        else:
            units.append(Unit(power, "F" if province.is_sea else "A", code))
    return Scene(units=tuple(units), owners=OWNERS)


def text(scene, plain=False):
    return [line.text for line in paint(scene, plain=plain)]


def found(pattern, lines):
    """Each match, with the province in which it starts."""
    for y, line in enumerate(lines):
        for match in re.finditer(pattern, line):
            yield LAND.province_at(match.start(), y), match


def read_units(lines):
    return {
        Unit(POWERS[match[2]], "A" if match[1] == "■" else "F", f"{code}/{match[3].upper()}".rstrip("/"))
        for code, match in found("(?<!!)([■◣])([A-Z])([nse]c|)", lines)
    }


@pytest.mark.parametrize("plain", [False, True])
def test_lines_fill_the_map_with_single_width_glyphs(plain):
    lines = text(crowded(), plain)
    assert [(len(line), cell_len(line)) for line in lines] == [(LAND.width, LAND.width)] * LAND.height


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("coast", [None, 0, 1])
def test_labels_owners_and_units_read_back_from_a_full_board(coast, plain):
    scene = crowded(coast)
    lines = text(scene, plain)
    assert sorted((code, match[0]) for code, match in found("[A-Z]{3}", lines)) == [
        (code, code) for code in sorted(LAND.provinces)
    ]
    assert {match[1]: POWERS[match[2]] for _, match in found("([A-Z]{3})●([A-Z])", lines)} == OWNERS
    assert read_units(lines) == set(scene.units)


@pytest.mark.parametrize("coast", [None, 0, 1])
def test_every_province_holds_its_own_label_centre_and_unit(coast):
    outside = [
        (row.province, letter)
        for row in inscriptions(crowded(coast), LAND)
        for (x, y), letter, _ in row.letters()
        if letter != " " and set(LAND.cells[y][x]) != {LAND.provinces[row.province].symbol}
    ]
    assert outside == []


@pytest.mark.parametrize("coast", [None, 0, 1])
def test_nothing_overlaps_with_every_province_highlighted_and_doubly_occupied(coast):
    scene = crowded(coast)
    scene = replace(scene, dislodged=scene.units, highlighted=frozenset(LAND.provinces))
    covered = Counter(cell for row in inscriptions(scene, LAND) for cell in row.cells())
    assert [cell for cell, count in covered.items() if count > 1] == []
    assert "".join(text(scene)).count("!") == len(LAND.provinces)


def test_borders_stay_visible_on_a_full_board():
    lines = text(crowded())
    lined = {
        frozenset(LAND.codes.get(symbol) for symbol in quarters)
        for line, row in zip(lines, LAND.cells, strict=True)
        for glyph, quarters in zip(line, row, strict=True)
        if glyph in "─│╌╎╭╮╰╯"
    }
    needing_a_line = {frozenset(pair) for pair in NEIGHBOURS if len({LAND.provinces[c].is_sea for c in pair}) == 1}
    assert needing_a_line - lined == set()


@pytest.mark.parametrize(("plain", "texture"), [(False, "~"), (True, "░")])
def test_only_water_has_the_seas_texture(plain, texture):
    lines = text(Scene(), plain)
    textured = [LAND.cells[y][x] for y in range(LAND.height) for x in range(LAND.width) if lines[y][x] == texture]
    assert len(textured) > 50
    assert all(LAND.water.intersection(quarters) for quarters in textured)


def test_unowned_centres_are_marked_neutral():
    lines = text(Scene(owners={"PAR": "FRANCE"}))
    assert {match[1] for _, match in found("([A-Z]{3})○", lines)} == set(OWNERS) - {"PAR"}


def test_a_dislodged_unit_stands_beside_the_one_that_beat_it():
    scene = Scene(
        units=(Unit("TURKEY", "F", "BUL/EC"),),
        dislodged=(Unit("RUSSIA", "F", "BUL/SC"), Unit("FRANCE", "A", "BUR")),
    )
    pieces = {code: match[0] for code, match in found(r"(◣\w+)?![■◣]\w+", text(scene))}
    assert pieces == {"BUL": "◣Tec!◣Rsc", "BUR": "!■F"}


def test_selection_and_highlights_are_written():
    page = "\n".join(text(Scene(selected="BRE", highlighted=frozenset({"BRE", "MAO", "PIC"}))))
    assert re.findall("»(...)", page) == ["BRE"]
    assert sorted(re.findall("◆(...)", page)) == ["MAO", "PIC"]


@pytest.mark.parametrize(
    ("kind", "glyphs"),
    [("moved", "━◄"), ("bounced", "╍✘"), ("planned", "═◁"), ("support", "∙+"), ("convoy", "∙≈")],
)
def test_each_kind_of_arrow_has_glyphs_of_its_own(kind, glyphs):
    page = "".join(text(Scene(arrows=(Arrow("BRE", "MAO", "FRANCE", kind),))))
    assert set(page) - set("".join(text(Scene()))) == set(glyphs)


def test_a_move_between_any_neighbours_points_at_its_target():
    scene = crowded()
    marks = {cell: row.province for row in inscriptions(scene, LAND) for cell in row.cells()}
    astray = []
    for source, target in NEIGHBOURS:
        lines = text(replace(scene, arrows=(Arrow(source, target, "ITALY", "moved"),)))
        [(x, y, head)] = [
            (match.start(), y, match[0]) for y, line in enumerate(lines) for match in re.finditer("[▲►▼◄]", line)
        ]
        ahead = x + HEADINGS[head][0], y + HEADINGS[head][1]
        if marks.get(ahead, LAND.province_at(*ahead)) != target:
            astray.append((source, target))
    assert astray == []


def test_arrows_hide_no_label_or_unit():
    scene = replace(crowded(0), highlighted=frozenset(LAND.provinces))
    arrows = tuple(Arrow(source, target, "ITALY", "moved") for source, target in NEIGHBOURS[::3])
    lines = text(replace(scene, arrows=arrows))
    assert read_units(lines) == set(scene.units)
    assert {match[1] for _, match in found("◆([A-Z]{3})", lines)} == set(LAND.provinces)


def test_every_army_of_a_standoff_shows_its_bounce():
    sources = ("BOH", "BUD", "SIL", "VIE", "WAR")
    scene = replace(crowded(), arrows=tuple(Arrow(source, "GAL", "RUSSIA", "bounced") for source in sources))
    assert "".join(text(scene)).count("✘") == len(sources)


def test_the_legend_is_short_and_names_every_power():
    lines = legend(standard_board()).plain.splitlines()
    assert len(lines) == 4
    assert max(map(cell_len, lines)) < 76
    assert lines[0].upper().split() == list(standard_board().powers)
