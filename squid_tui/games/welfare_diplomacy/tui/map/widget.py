"""The map as a widget that pans and reports what the mouse points at."""

from dataclasses import dataclass

from textual import events
from textual.binding import Binding
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from .lettering import inscriptions
from .painter import geography_of, paint
from .scene import Scene, province_of

# A hand that slips by a cell while pressing the button still means to click.
DRAG_THRESHOLD = 2
# The columns and rows that `look_at` wants around a province, enough to show its neighbours.
SURROUNDINGS = Size(28, 9)


class MapView(ScrollView, can_focus=True):
    """Shows a `Scene`. The arrow keys, the wheel and dragging pan it."""

    ALLOW_SELECT = False

    # Scrollbars would take room from a small window, and keep the map from fitting one of its own size.
    DEFAULT_CSS = "MapView { scrollbar-size: 0 0; }"

    BINDINGS = [
        Binding("up", "pan(0, -2)", "Pan north", show=False),
        Binding("down", "pan(0, 2)", "Pan south", show=False),
        Binding("left", "pan(-4, 0)", "Pan west", show=False),
        Binding("right", "pan(4, 0)", "Pan east", show=False),
    ]

    @dataclass
    class ProvinceClicked(Message):
        province: str

    @dataclass
    class ProvinceHovered(Message):
        """The pointer entered a province, or with None is over none any more."""

        province: str | None

    def __init__(self, scene: Scene | None = None, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._room = Size()
        self._hovered: str | None = None
        self._awaited_locations: tuple[str, ...] = ()
        # Where the pointer was, and how far the map was panned, when the button went down.
        self._grip: tuple[Offset, Offset] | None = None
        self._dragged = False
        self.show(scene or Scene())

    def show(self, scene: Scene) -> None:
        self._scene, self._land = scene, geography_of(scene, self._room)
        self.virtual_size = Size(self._land.width, self._land.height)
        self._lines: list[Strip] = []
        self._lettered = {cell: row.province for row in inscriptions(scene, self._land) for cell in row.cells()}
        self.refresh()

    def look_at(self, *provinces: str) -> None:
        """Centre on provinces or coasts, unless they are in view already with their surroundings."""
        window = self.scrollable_content_region.size
        self._awaited_locations = () if window else provinces
        if not window:
            return
        wanted = Region.from_union([_around(self._middle_of(each), SURROUNDINGS) for each in provinces])
        middle = wanted.offset + Offset(wanted.width // 2, wanted.height // 2)
        if not Region(*self.scroll_offset, *window).contains_region(wanted.intersection(self.virtual_size.region)):
            self.scroll_to(*_around(middle, window).offset, animate=False, immediate=True)

    def _middle_of(self, province: str) -> Offset:
        label, unit = self._land.provinces[province_of(province)].label, self._land.unit_anchor(province)
        return Offset((label[0] + unit[0]) // 2 + 2, (label[1] + unit[1] + 1) // 2)

    def action_pan(self, columns: int, rows: int) -> None:
        self.scroll_to(*(self.scroll_offset + Offset(columns, rows)), animate=False)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Each of these costs as much as a line does, so they are looked up once a frame.
        self._frame = self._origin, self.scrollable_content_region.width, self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        (left, top), width, backdrop = self._frame
        if not 0 <= top + y < self._land.height:
            return Strip.blank(width, backdrop)
        if not self._lines:
            # NO_COLOR leaves Textual its greys, except in the terminal's own palette.
            self._lines = paint(self._scene, self._room, plain=self.app.no_color and self.app.native_ansi_color)
        line = self._lines[top + y]
        if left < 0:
            line = Strip.join([Strip.blank(-left, backdrop), line])
        return line.crop_extend(max(left, 0), max(left, 0) + width, backdrop)

    def on_resize(self) -> None:
        self._room = self.scrollable_content_region.size
        if geography_of(self._scene, self._room) is not self._land:
            self.show(self._scene)
        self.call_after_refresh(self._look_at_awaited)

    def _look_at_awaited(self) -> None:
        if self._awaited_locations:
            self.look_at(*self._awaited_locations)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self._grip = event.screen_offset, self.scroll_offset
            self._dragged = False
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grip is None or self.app.mouse_captured is not self:
            self._hover(self._province_under(event))
            return
        pointer, scroll = self._grip
        pull = pointer - event.screen_offset
        self._dragged |= abs(pull.x) + abs(pull.y) >= DRAG_THRESHOLD
        if self._dragged:
            self.scroll_to(*(scroll + pull), animate=False)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._grip is None:
            return
        self._grip = None
        self.release_mouse()
        if not self._dragged and (province := self._province_under(event)):
            self.post_message(self.ProvinceClicked(province))

    def on_leave(self) -> None:
        self._hover(None)

    @property
    def _origin(self) -> Offset:
        """The map's cell at the window's top left corner; negative where the map is centred in it."""
        width, height = self.scrollable_content_region.size
        return self.scroll_offset - Offset(
            max(width - self._land.width, 0) // 2, max(height - self._land.height, 0) // 2
        )

    def _province_under(self, event: events.MouseEvent) -> str | None:
        window = self.scrollable_content_region
        if not window.contains_point(event.screen_offset):
            return None
        x, y = event.screen_offset - window.offset + self._origin
        # Lettering may lap over a border, and still stands for its own province.
        return self._lettered.get((x, y)) or self._land.province_at(x, y)

    def _hover(self, province: str | None) -> None:
        if province != self._hovered:
            self._hovered = province
            self.post_message(self.ProvinceHovered(province))


def _around(middle: Offset, size: Size) -> Region:
    return Region(middle.x - size.width // 2, middle.y - size.height // 2, *size)
