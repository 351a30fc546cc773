"""A signal drawn large, and the examples of the rule. A colour is always named too."""

from collections.abc import Callable, Sequence
from functools import cache
from math import atan2, cos, hypot, pi

from rich.text import Text
from textual.widget import Widget

from signal_game.rules import Example, Signal
from squid_tui.tui.widgets.palette import MUTED

_COLOURS = {"red": "#ff6b5e", "blue": "#6aa9ff", "green": "#4fd675", "yellow": "#ffdf4f"}
_DIGITS = {
    "1": ("╺┓ ", " ┃ ", "╺┻╸"),
    "2": ("╺━┓", "┏━┛", "┗━╸"),
    "3": ("╺━┓", " ━┫", "╺━┛"),
    "4": ("╻ ╻", "┗━┫", "  ╹"),
}
_MOST_ROWS = 12
# The longest signal in words.
SIGNAL_CHARS = 17


def _in_star(x: float, y: float) -> bool:
    """Between a tip and the notch beside it, the edge is a straight line."""
    from_tip = abs((atan2(x, 0.1 - y) + pi / 5) % (2 * pi / 5) - pi / 5)
    return hypot(x, y - 0.1) * cos(from_tip - 2 * pi / 5) <= 0.39


# Whether a point is inside, where x and y run from -1 to 1 and y runs down.
_SHAPES: dict[str, Callable[[float, float], bool]] = {
    "circle": lambda x, y: hypot(x, y) <= 1,
    "triangle": lambda x, y: abs(x) <= (y + 1.15) / 2,
    "square": lambda x, y: True,
    "star": _in_star,
}


@cache
def _shape(name: str, rows: int) -> list[str]:
    """Each character is two square dots, one above the other. An odd width gives a tip a column of its own."""
    width, height = 2 * rows + 1, 2 * rows

    def dot(column: int, row: int) -> bool:
        return _SHAPES[name]((2 * column + 1) / width - 1, (2 * row + 1) / height - 1)

    return ["".join(" ▀▄█"[dot(x, y) + 2 * dot(x, y + 1)] for x in range(width)) for y in range(0, height, 2)]


def signal_words(signal: Signal, width: int = 0) -> Text:
    return Text(str(signal).ljust(width), _COLOURS[signal.colour])


def signal_lines(signal: Signal, width: int, height: int) -> list[Text]:
    """The shape beside the number, over the signal in words, all centred."""
    rows = max(3, min(_MOST_ROWS, height - 1, (width - 6) // 2))
    above = (rows - 3) // 2
    digit = ["   "] * above + [*_DIGITS[signal.number]] + ["   "] * (rows - 3 - above)
    art = [f"{shape} {part}" for shape, part in zip(_shape(signal.shape, rows), digit, strict=True)]
    lines = [*art, *[""] * (height > rows + 2), str(signal)]
    lines = [""] * max(0, (height - len(lines)) // 2) + lines
    return [Text(line.center(width), f"bold {_COLOURS[signal.colour]}") for line in lines]


def example_lines(examples: Sequence[Example], width: int) -> list[Text]:
    arrow = Text(" → " if width >= SIGNAL_CHARS + 8 else " ", MUTED)
    return [Text.assemble(signal_words(signal, SIGNAL_CHARS), arrow, (action, "bold")) for signal, action in examples]


class SignalCard(Widget):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Signal"
        self._signal: Signal | None = None

    def show(self, signal: Signal) -> None:
        self._signal = signal
        self.refresh()

    def render(self) -> Text:
        return Text("\n").join(signal_lines(self._signal, *self.size) if self._signal else [])


class Examples(Widget):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Examples"
        self._examples: Sequence[Example] = ()

    def show(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self.refresh()

    def render(self) -> Text:
        return Text("\n").join(example_lines(self._examples, self.size.width))
