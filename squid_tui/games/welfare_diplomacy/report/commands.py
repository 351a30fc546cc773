"""The command that would play the sessions that a measure lacks."""

import json
import shlex

from engine.settings import declared
from squid_tui.plugins import GAMES
from squid_tui.reports.grouping import resolved_seat
from squid_tui.reports.tables.sessions import Session
from squid_tui.reports.variants import has_built_in_wording
from squid_tui.sessions.agents import FROM_FILE, FUNCTION, INSPECT, STEPPER


def completing(design: str, session: Session, seat: str | None = None) -> str:
    """A sentence, or none where no command would work. `seat` is another at the table, to take the player's place."""
    resolved = resolved_seat(session, seat := seat or session.player)
    if resolved.get("kind", session.player_kind if seat == session.player else None) == "human":
        return "People would have to play them."
    # Without a fingerprint the games were played elsewhere, and without `seats` a model's endpoint is unknown.
    if not session.fingerprint or not (resolved or seat.startswith("bot:")):
        return ""
    # A user's own code, or another program, gave the answers.
    if seat.startswith((FUNCTION, FROM_FILE, STEPPER, INSPECT)):
        return ""
    words = ["squid-tui", "run", design, "--seat", seat]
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
