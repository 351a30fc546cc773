"""Plain tables for the terminal."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from engine.text import one_line


def print_columns(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(indent + "  ".join(map(set_cell_size, row, widths)).rstrip())


@contextmanager
def plain_console() -> Iterator[Console]:
    """Prints without spaces at the ends of lines, and in characters that the terminal's encoding has."""
    console = Console(highlight=False)
    with console.capture() as captured:
        yield console
    text = "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
    sys.stdout.write(text.encode(console.encoding, "replace").decode(console.encoding))
