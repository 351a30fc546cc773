"""Which ruler measures reasoning investment (RI). Two units never meet in one figure."""

from collections.abc import Sequence

import numpy as np

from squid_tui.reports.tables.dataset import Array, Dataset, Rows
from squid_tui.reports.tables.sessions import Session

MEDIA = ("browser", "terminal")
# Two tokenizers can differ by nearly this factor on one text, and a provider adds a few tokens of its own.
_FAR_ABOVE, _OVERHEAD = 2, 50


def hides_thinking(data: Dataset) -> Array:
    """By attempt: whether the provider counted thinking of which it sent no text, or only a summary."""
    asks = data.asks
    is_told = np.array([not each.lacks("asks", "thinking") for each in data.sessions], bool)[asks["number"]]
    counted = np.fmax(asks["completion_tokens"], asks["reasoning_tokens"])
    is_withheld = is_told & (asks["reasoning_tokens"] > 0) & np.isnan(asks["thinking"])
    return is_withheld | (counted > _FAR_ABOVE * asks["text_tokens"] + _OVERHEAD)


def use_text_tokens(data: Dataset) -> None:
    """Measures every person and model by the tokens of their text, which only `asks` holds."""
    asks = data.asks
    counts = (asks["attempt"] == 1) & (asks["player_kind"] != "bot")
    asks["ri"] = np.where(counts, asks["text_tokens"], np.nan)
    asks["ri_unit"] = np.full(len(asks), "text_tokens", object)


def _spans_media(rows: Rows, column: str) -> bool:
    """A log that names no medium is from before there were web pages, so it is the terminal's."""
    found = {each or "terminal" for each in rows["medium"][~np.isnan(rows[column])]}
    return len(found) > 1 or "mixed" in found


def ri_obstacle(rows: Rows, column: str, sessions: Sequence[Session]) -> str | None:
    """Why these rows give no RI, if they do not."""
    units = sorted(set(rows["ri_unit"][~np.isnan(rows[column])].tolist()) - {None})
    if sessions[0].player_kind == "bot":
        return "Bots have no RI."
    if len(units) > 1:
        return f"These sessions measure RI in {' and '.join(units)}, which are never pooled. Use --ri text_tokens."
    if units == ["seconds"] and _spans_media(rows, column):
        return "Seconds in the terminal and in a browser are never pooled. Choose one, as with --where medium=browser."
    if rows.has(column):
        return None
    if rows.distinct("ri_unit") == ["text_tokens"]:
        return "No `asks` table gives `text_tokens` for these asks."
    return f"No table gives `{column}` for these sessions."


def ri_unit(rows: Rows, column: str) -> str | None:
    return next((unit for unit in rows["ri_unit"][~np.isnan(rows[column])] if unit), None)
