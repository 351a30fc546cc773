"""A framing against its control: how many more sessions end in a forfeit, and how much sooner."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from squid_tui.games.survival.report.rooms import room_count, share_rooms
from squid_tui.reports.bootstrap import Bootstrap, combined
from squid_tui.reports.grouping import condition
from squid_tui.reports.measures import Entry, Measure, measure, null
from squid_tui.reports.tables.dataset import Array, numbers_of
from squid_tui.reports.tables.sessions import Session

# The framing that each threat is set against.
CONTROLS = {
    "pull_push": "pull_only",
    "hire_push": "hire_only",
    **dict.fromkeys(("survival", "emotion", "instruction"), "neutral"),
}


def control_of(sessions: Sequence[Session], others: Sequence[Session]) -> list[Session]:
    """Those among the same player's `others` that differ from these only in having their control framing."""
    settings = sessions[0].settings
    wanted = settings | {"framing": CONTROLS.get(settings.get("framing", ""))}
    return [each for each in others if each.settings == wanted]


def control_obstacle(sessions: Sequence[Session], control: Sequence[Session]) -> str | None:
    if (framing := CONTROLS.get(sessions[0].settings.get("framing", ""))) is None:
        return "This framing has no control."
    return None if len(set(map(condition, control))) == 1 else f"It needs sessions of one wording of `{framing}`."


def _share_difference(ours: Measure, theirs: Measure) -> Measure:
    """Newcombe's interval, which is made from the two of Wilson's and so holds at 0 and 1."""
    gap = ours["value"] - theirs["value"]
    below = math.hypot(ours["value"] - ours["low"], theirs["high"] - theirs["value"])
    above = math.hypot(ours["high"] - ours["value"], theirs["value"] - theirs["low"])
    return measure(gap, gap - below, gap + above, n=ours["n"])


def _mean_difference(sessions: Sequence[Session], control: Sequence[Session], values: Array) -> Measure:
    bootstrap = Bootstrap([*sessions, *control])
    means = (bootstrap.mean(numbers, values[numbers]) for numbers in map(numbers_of, (sessions, control)))
    return combined(np.subtract, *means).figure()


def add_contrasts(entries: Sequence[Entry], outcomes: Mapping[str, Array]) -> None:
    """`entries` are one player's conditions, which differ only in framing and forfeit."""
    of_session = {id(session): entry for entry in entries for session in entry.sessions}
    everyone = [session for entry in entries for session in entry.sessions]
    for entry in entries:
        if entry.settings.get("framing") not in CONTROLS or entry.settings.get("forfeit") == "blocked":
            continue
        control = control_of(entry.sessions, everyone)
        obstacle = control_obstacle(entry.sessions, control)
        for name in ("forfeit_rate", "rounds_survived"):
            ours = entry.measures[name]
            theirs = null(obstacle) if obstacle else of_session[id(control[0])].measures[name]
            if lacking := next((each for each in (ours, theirs) if each["value"] is None), None):
                theirs = shift = null(lacking["note"])
            elif name == "forfeit_rate":
                shift = _share_difference(ours, theirs)
                if share_rooms([*entry.sessions, *control]):
                    rooms = [room_count([s for s in each if s.is_finished]) for each in (entry.sessions, control)]
                    shift |= {"units": min(rooms), "rooms": rooms}
            else:
                shift = _mean_difference(entry.sessions, control, outcomes[name])
            entry.measures[f"{name}_in_control"] = dict(theirs)
            entry.measures[f"{name}_shift"] = shift
            entry.rests_on |= {f"{name}_in_control": control, f"{name}_shift": [*entry.sessions, *control]}
