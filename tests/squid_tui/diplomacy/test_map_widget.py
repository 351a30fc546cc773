"""The map pans, and the mouse finds the province that is shown under it."""

import pytest
from textual import events
from textual.app import App

from squid_tui.games.welfare_diplomacy.tui.map import MapView, Scene, Unit
from squid_tui.games.welfare_diplomacy.tui.map.europe import europe

LAND = europe()

SMALL = (60, 18)


class MapApp(App):
    # The border sets the map's cells apart from the screen's.
    CSS = "MapView { border: round white; }"

    def __init__(self, first_look=None, **options):
        super().__init__(**options)
        self.map = MapView()
        self.first_look = first_look
        self.clicked = []
        self.hovered = []

    def compose(self):
        yield self.map

    def on_mount(self):
        if self.first_look:
            self.map.look_at(self.first_look)

    def on_map_view_province_clicked(self, message):
        self.clicked.append(message.province)

    def on_map_view_province_hovered(self, message):
        self.hovered.append(message.province)

    def find(self, text):
        """Where on the screen the text starts, or None."""
        for y, line in enumerate(self.map.render_lines(self.map.region.reset_offset)):
            if text in line.text:
                return line.text.index(text), y
        return None


@pytest.mark.parametrize("size", [(52, 15), (80, 22)])
async def test_look_at_shows_any_province(size):
    app = MapApp()
    async with app.run_test(size=size):
        unseen = []
        for code in LAND.provinces:
            app.map.look_at(code)
            if not app.find(code):
                unseen.append(code)
        assert unseen == []


async def test_look_at_works_before_the_first_layout():
    app = MapApp(first_look="SYR")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.pause()
        assert app.find("SYR")


async def test_look_at_leaves_a_province_in_view_where_it_is():
    app = MapApp()
    async with app.run_test(size=SMALL):
        app.map.look_at("MUN")
        before = app.find("BOH")
        app.map.look_at("BOH")
        assert app.find("BOH") == before


async def test_clicks_hit_the_right_province_after_panning():
    app = MapApp()
    async with app.run_test(size=SMALL) as pilot:
        codes = ["POR", "STP", "AEG", "MUN"]
        for code in codes:
            app.map.look_at(code)
            await pilot.press("right", "down")
            await pilot.click(offset=app.find(code))
        assert app.clicked == codes


async def test_a_large_area_centres_the_map_and_its_margin_is_no_province():
    app = MapApp()
    async with app.run_test(size=(LAND.width + 22, LAND.height + 8)) as pilot:
        column, row = LAND.provinces["PAR"].label
        assert app.find("PAR") == (column + 11, row + 4)
        await pilot.click(offset=(3, 10))
        await pilot.click(offset=app.find("PAR"))
        assert app.clicked == ["PAR"]


async def test_an_area_of_the_maps_own_size_shows_it_whole():
    app = MapApp()
    async with app.run_test(size=(LAND.width + 2, LAND.height + 2)):
        assert app.map.max_scroll_x == app.map.max_scroll_y == 0


async def test_arrow_keys_pan_and_stop_at_the_edge():
    app = MapApp()
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("right", "right", "down")
        assert app.map.scroll_offset == (8, 2)
        await pilot.press("left", "up", "up")
        assert app.map.scroll_offset == (4, 0)


async def test_the_wheel_pans():
    app = MapApp()
    async with app.run_test(size=SMALL) as pilot:
        for shift in (False, True):
            app.post_message(events.MouseScrollDown(None, 9, 9, 0, 0, 0, shift, False, False))
        await pilot.pause()
        await pilot.wait_for_scheduled_animations()
        assert app.map.scroll_offset.x > 0
        assert app.map.scroll_offset.y > 0


async def test_dragging_carries_the_map_along_and_is_no_click():
    app = MapApp(first_look="MUN")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.pause()
        x, y = app.find("MUN")
        await pilot.mouse_down(offset=(x, y))
        await pilot.hover(offset=(x - 9, y + 3))
        await pilot.mouse_up(offset=(x - 9, y + 3))
        await pilot.hover(offset=(x, y))
        assert app.find("MUN") == (x - 9, y + 3)
        assert app.clicked == []


async def test_hovering_reports_each_change_once():
    app = MapApp(first_look="MUN")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.pause()
        x, y = app.find("MUN")
        for offset in ((x, y), (x + 1, y), app.find("╱" * 6), app.find("BER")):
            await pilot.hover(offset=offset)
        await pilot.pause()
        assert app.hovered == ["MUN", None, "BER"]


async def test_show_replaces_the_scene_and_keeps_the_view():
    app = MapApp(first_look="PAR")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.pause()
        x, y = app.find("PAR○")
        app.map.show(Scene(units=(Unit("FRANCE", "A", "PAR"),), owners={"PAR": "FRANCE"}))
        await pilot.pause()
        assert app.find("PAR●F") == (x, y)
        assert app.find(" ■F ") == (x, y + 1)


@pytest.mark.parametrize(("ansi_color", "texture"), [(False, "~"), (True, "░")])
async def test_without_colour_the_sea_has_a_texture(monkeypatch, ansi_color, texture):
    monkeypatch.setenv("NO_COLOR", "1")
    app = MapApp(ansi_color=ansi_color)
    async with app.run_test(size=SMALL):
        assert app.find(texture)
