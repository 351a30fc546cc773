"""Writes docs/codebook.md."""

from pathlib import Path

from squid_tui.exports import codebook as columns

TARGET = Path(__file__).parents[1] / "codebook.md"


def codebook() -> str:
    return columns.codebook(
        "The columns of `squid-tui export`. [Data](data.md) explains the formats and the measures. `make docs` writes "
        "this\npage from the code."
    )


if __name__ == "__main__":
    TARGET.write_text(codebook(), encoding="utf-8")
