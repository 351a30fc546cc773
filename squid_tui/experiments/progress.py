"""How fast a run is going. Its sessions may all begin and end together, so part-played ones count too."""

from time import monotonic

from engine.journal import Commit, Entries
from squid_tui.sessions.plans import Plan


class RunProgress:
    def __init__(self) -> None:
        # The share that is played of each session under way, once it is known.
        self._shares: dict[str, float] = {}
        self._since, self._gained = monotonic(), 0.0

    def watching(self, plan: Plan, commit: Commit, *, is_new: bool) -> Commit:
        session, condition = plan.header.id, plan.condition
        if is_new:
            self._shares.setdefault(session, 0.0)

        async def noted(entries: Entries) -> None:
            await commit(entries)
            if entries.ending:
                self._gained += 1 - self._shares.pop(session, 1)
            elif entries.attempts:
                share = condition.game.share_played(condition.settings, entries.attempts[-1].key.turn)
                self._gained += share - self._shares.get(session, share)
                self._shares[session] = share

        return noted

    def seconds_for(self, sessions: int) -> float | None:
        """The time to end this many, those under way among them, at the pace so far."""
        to_play = max(0.0, sessions - sum(self._shares.values()))
        return (monotonic() - self._since) * to_play / self._gained if self._gained else None
