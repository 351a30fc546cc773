"""Writes docs/codebook.md from the descriptions of the typed records."""

from pathlib import Path

from msgspec import Struct

from engine.tables import describe_columns
from squid_tui.exports.common import FramingFile, Hashes, Identity
from squid_tui.exports.tables import GAME_TABLES, ROW_TYPES

TARGET = Path(__file__).parents[1] / "codebook.md"

_OPENING = """\
# Codebook

The columns of `squid-tui export`. [Data](data.md) explains the formats and the measures. `make docs` writes this
page from the code."""

_ROWS = {
    "sessions": "a session",
    "asks": "an attempt at an ask",
    "chairs": "a chair in a session of any game",
    "participants": "someone who arrived at a study. It has none of the columns above",
    **{name: table.row_is for name, tables in GAME_TABLES.items() for table in tables.values()},
}


def _section(title: str, lead: str, columns: dict[str, str]) -> str:
    rows = "\n".join(f"| `{name}` | {meaning} |" for name, meaning in columns.items())
    return f"## {title}\n\n{lead}\n\n| column | meaning |\n| --- | --- |\n{rows}"


def _columns(*row_types: type[Struct]) -> dict[str, str]:
    return {name: meaning for row_type in row_types for name, meaning in describe_columns(row_type).items()}


def codebook() -> str:
    settings = {"setting_KEY": "One for each setting, with defaults resolved; empty in another game's rows."}
    shared = _columns(Identity) | settings | _columns(Hashes, FramingFile)
    order = "These columns come first. The exceptions come last: settings added since release 1, then `framing_file`."
    leading = _section("Every table", order, shared)
    tables = [_section(f"`{name}`", f"A row is {_ROWS[name]}.", _columns(*types)) for name, types in ROW_TYPES.items()]
    return "\n\n".join([_OPENING, leading, *tables]) + "\n"


if __name__ == "__main__":
    TARGET.write_text(codebook(), encoding="utf-8")
