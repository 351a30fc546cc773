"""Whose words a session may hold. A fork names no participant, but repeats the sessions that it comes from."""

from collections.abc import Iterator
from functools import cached_property

from engine.records import SessionLog
from engine.store.store import Store, leaving_out_if_damaged
from squid_tui.study.participants_table import participant_rows


class TextSources:
    """It looks at the whole store, whichever sessions were selected."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _withdrawn(self) -> set[str]:
        return {row.participant for row in participant_rows(self._store) if row.status == "withdrawn"}

    def _parent(self, session: str) -> SessionLog | None:
        for _ in self._store.sessions(among=[session]):
            with leaving_out_if_damaged(session):
                return self._store.load(session, with_prompts=False)
        return None

    def _lineage(self, log: SessionLog) -> Iterator[SessionLog | None]:
        """From the session to its root. It ends with None at one that is missing or damaged, and so may be anyone's."""
        found: SessionLog | None = log
        seen = set()
        yield found
        while found and (parent := found.header.forked_from) and parent not in seen:
            seen.add(parent)
            yield (found := self._parent(parent))

    def has_people(self, log: SessionLog) -> bool:
        return any(not each or any(one.player_kind == "human" for one in each.attempts) for each in self._lineage(log))

    def has_withdrawal(self, log: SessionLog) -> bool:
        """An erasure counts as one, since it leaves any paraphrase, and no sign of whether the person had withdrawn."""
        return any(
            not each
            or each.header.erased
            or each.status == "withdrawn"
            or any(one.failure == "withdrawn" for one in each.attempts)
            or any(who in self._withdrawn for who in each.header.pseudonyms)
            for each in self._lineage(log)
        )

    def is_withdrawn_persons_own(self, log: SessionLog) -> bool:
        """Theirs alone, or a fork of that."""
        owners = (each.header.participant for each in self._lineage(log) if each)
        return any(who in self._withdrawn for who in owners if who)
