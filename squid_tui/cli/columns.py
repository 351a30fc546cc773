"""Plain tables for the terminal."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from engine.text import one_line


def print_columns(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(indent + "  ".join(map(set_cell_size, row, widths)).rstrip())
