"""Counts models' first replies that could not be read, without loading any session."""

import json
from collections import Counter
from collections.abc import Collection

from engine.store.store import Store

_QUERY = """
    SELECT failure, count(*), sum(failure IS NOT NULL AND EXISTS (
        SELECT 1 FROM attempts AS later WHERE later.session = first.session AND later.ask = first.ask
        AND later.attempt > 1 AND json_extract(later.record, '$.problem') IS NULL
    )) FROM (
        SELECT session, ask, json_extract(record, '$.failure') AS failure FROM attempts
        WHERE session IN (SELECT number FROM sessions WHERE id IN (SELECT value FROM json_each(?)))
        AND attempt = 1 AND CASE WHEN json_valid(record) THEN json_type(record, '$.exchange') IS NOT NULL END
    ) AS first GROUP BY failure"""


def count_first_replies(store: Store, sessions: Collection[str]) -> tuple[int, Counter[str], int]:
    """All of them, those unread by cause, and how many of those a later try rescued. A refusal is no reply."""
    with store.reading() as db:
        rows = [row for row in db.execute(_QUERY, (json.dumps(list(sessions)),)) if row[0] != "refused"]
    unread = Counter({failure: count for failure, count, _ in rows if failure})
    return sum(row[1] for row in rows), unread, sum(row[2] for row in rows)
