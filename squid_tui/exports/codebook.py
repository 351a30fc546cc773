"""The codebook, as Markdown, from the descriptions of the typed records."""

from msgspec import Struct

from engine.tables import describe_columns
from squid_tui.exports.common import Hashes, Identity, Origin
from squid_tui.exports.tables import all_tables


def _section(title: str, lead: str, columns: dict[str, str]) -> str:
    rows = "\n".join(f"| `{name}` | {meaning} |" for name, meaning in columns.items())
    return f"## {title}\n\n{lead}\n\n| column | meaning |\n| --- | --- |\n{rows}"


def _columns(*row_types: type[Struct]) -> dict[str, str]:
    return {name: meaning for row_type in row_types for name, meaning in describe_columns(row_type).items()}


def codebook(opening: str) -> str:
    settings = {"setting_KEY": "One for each setting, with defaults resolved; empty in another game's rows."}
    params = {"param_KEY": "One for each parameter that any exported session's player was given; else empty."}
    shared = _columns(Identity) | settings | _columns(Hashes, Origin) | params
    order = "These come first, but for newer settings and the columns from `framing_file` on, which come last."
    leading = _section("Every table", order, shared)
    own = [
        _section(f"`{each.name}`", f"A row is {each.row_is}.", _columns(*each.row_types))
        for each in all_tables().values()
    ]
    return "\n\n".join(["# Codebook", opening, leading, *own]) + "\n"
