"""The command that would play the sessions that a measure lacks."""

import json
import shlex

from engine.settings import declared
from squid_tui.plugins import GAMES
from squid_tui.reports.grouping import own_seat
from squid_tui.reports.tables.sessions import Session
from squid_tui.reports.variants import has_built_in_wording


def completing(design: str, session: Session, seat: str | None = None, *more: str) -> str:
    """A sentence. `seat` takes the player's place."""
    if seat is None and session.player_kind == "human":
        return "People would have to play them."
    words = ["squid-tui", "run", design, "--seat", seat or session.player, *more]
    resolved = {} if seat else own_seat(session)
    if resolved.get("api_base"):
        words += ["--api-base", str(resolved["api_base"])]
    for key, value in resolved["params"].items() if isinstance(resolved.get("params"), dict) else ():
        words += ["--param", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
    for key, setting in declared(GAMES[session.game].settings_type).items():
        is_crossed = key == "exploiters" and design == "exploitation"
        if not is_crossed and session.settings.get(key, setting.default) != setting.default:
            words += ["--set", f"{key}={session.settings[key]}"]
    wording = "" if has_built_in_wording(session) else ", with the `--templates` or the release that these games had"
    return f"Run `{shlex.join(words)}` on this store{wording}."
