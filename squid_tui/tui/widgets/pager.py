"""Scrolling views that draw only the lines in sight, so that a huge text costs no more than a short one."""

import re

from rich.cells import cell_len, chop_cells
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from squid_tui.tui.widgets.strips import as_strips


def wrapped(text: str, width: int) -> list[tuple[int, int]]:
    """Where each line starts and ends. Rich's own wrapping takes half a second on 100,000 characters."""
    lines = []
    for match in re.finditer(rf"(.{{1,{width}}})(?:[ \n]|$)|(.{{{width}}})|\n", text):
        start, piece = match.start(), match[1] or match[2] or ""
        for part in chop_cells(piece, width) if not piece.isascii() and cell_len(piece) > width else [piece]:
            lines.append((start, start + len(part)))
            start += len(part)
    return lines


class Pager(ScrollView):
    def __init__(self, classes: str = "panel") -> None:
        super().__init__(classes=classes)
        self.text = Text()
        self._spans: list[tuple[int, int]] = []
        self._starts_at_end = False

    def show(self, text: Text, *, at_end: bool = False) -> None:
        self.text, self._starts_at_end = text, at_end
        self.on_resize()
        if not at_end:
            self.scroll_to(y=0, animate=False)

    def scroll_to_character(self, offset: int) -> None:
        line = sum(start <= offset for start, _ in self._spans) - 1
        if line >= self.size.height:
            self.scroll_to(y=line - 2, animate=False, force=True)

    def on_resize(self) -> None:
        width = max(10, self.size.width - 1)
        self._spans = wrapped(self.text.plain, width) if self.size else []
        self.virtual_size = Size(width, len(self._spans))
        if self._starts_at_end:
            self.scroll_end(animate=False, x_axis=False)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        place, line = y + self.scroll_offset.y, Text()
        if place < len(self._spans):
            start, end = self._spans[place]
            line = Text(self.text.plain[start:end].replace("\t", " "), self.text.style)
            for span in self.text.spans:
                if span.start < end and span.end > start:
                    line.stylize(span.style, max(0, span.start - start), span.end - start)
        backdrop = self.visual_style.rich_style
        return as_strips([line])[0].crop_extend(0, self.size.width, backdrop).apply_style(backdrop)


class PictureView(ScrollView):
    """Ready-made lines. A picture larger than the view starts centred, and pans."""

    def __init__(self) -> None:
        super().__init__()
        self._strips: list[Strip] = []

    def show(self, strips: list[Strip]) -> None:
        self._strips = strips
        size = Size(max((strip.cell_length for strip in strips), default=0), len(strips))
        if strips and size != self.virtual_size:
            self.virtual_size = size
            self.call_after_refresh(self._centre)
        self.refresh()

    def _centre(self) -> None:
        # A little west and south of the middle, where a map of Europe is busiest.
        spare = self.virtual_size - self.size
        self.scroll_to(spare.width * 0.45, spare.height * 0.7 * (spare.width > 0), animate=False, force=True)

    def on_resize(self) -> None:
        self.call_after_refresh(self._centre)

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        strip = self._strips[top + y] if top + y < len(self._strips) else Strip([])
        backdrop = self.visual_style.rich_style
        return strip.crop_extend(left, left + self.size.width, backdrop).apply_style(backdrop)
