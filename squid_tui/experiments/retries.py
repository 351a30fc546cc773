"""Finds what the store has of a planned session: its first play, and the retries that followed a failure."""

from typing import NamedTuple

from engine.records import Ending
from engine.store.store import Store
from squid_tui.sessions.plans import Plan


class Plays(NamedTuple):
    # The ids of those that have ended, first to last.
    sessions: list[str]
    # The ending that stands, or else the plan that is still to be played.
    result: Ending | Plan


def _may_be_retried(store: Store, session: str, ending: Ending) -> bool:
    """Asking until a model stops refusing would hide the refusal, which is a result."""
    return ending.status == "failed" and (ending.failure or store.load(session).failure) != "refused"


def stored_plays(store: Store, plan: Plan, *, retry_failed: bool) -> Plays:
    endings: dict[str, Ending] = {}
    while ended := store.ended_run(plan.run_key):
        endings[ended[0]] = ended[1]
        if not _may_be_retried(store, *ended):
            break
        plan = plan.with_header(retry_of=ended[0])
    if not endings or (retry_failed and not ended):
        return Plays(list(endings), plan)
    return Plays(list(endings), list(endings.values())[-1 if retry_failed else 0])
