"""What a bundle leaves out: endpoints and recruiters' ids always, and people's own words unless they are asked for."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from engine.asks import AnyAsk, AskKey
from engine.condition import Condition
from engine.errors import UsageError
from engine.fields import Choice, Letters
from engine.forks import logged_asks
from engine.store.store import Store
from engine.text import without_urls
from squid_tui.exports.stored import Row, StoredSession
from squid_tui.exports.where import PARAM_PREFIX
from squid_tui.study.definition import Study

# It fills the cell, since the report tells an empty reply from one that was given.
WITHHELD = "(withheld)"

# By table of every game, the columns that may quote a person. Whatever one wrote can come back in any chair's text.
HUMAN_TEXT = {
    "sessions": ("problem",),
    "asks": ("prompt", "reply", "thinking", "reasoning", "problem", "answer"),
    "chairs": (),
    "labels": ("labeller_reply", "label_problem"),
}
# Where an address can stand that is no seat's endpoint.
_MAY_HAVE_URLS = ("problem", "label_problem", "params", "seats")
_NAMES = ("chair", "seat", "seat_kind")
_SHORTEST_ID = 4


def _with_texts(value: Any, change: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


class Secrets:
    """Replaces each endpoint and each recruiter's id, wherever it stands."""

    def __init__(self, store: Store, endpoints: Iterable[str]) -> None:
        # Numbered, since seats at different endpoints are different seats.
        self._names = {url: f"(endpoint {number})" for number, url in enumerate(dict.fromkeys(endpoints), 1)}
        parts = {name: urlsplit(url) for url, name in self._names.items()}
        hosts = {each.netloc: name for name, each in parts.items()}
        hosts |= {
            each.hostname: "(endpoint)" for each in parts.values() if each.hostname and each.hostname not in hosts
        }
        with store.reading() as db:
            ids = [each for row in db.execute("SELECT recruiter_id, submission FROM recruits") for each in row]
        self._ids = {each.lower() for each in ids if each and len(each) >= _SHORTEST_ID}
        # A bare name such as `gpu` is also a word.
        self._names |= {host: name for host, name in hosts.items() if re.search("[.:]", host)}

    def _without(self, text: str) -> str:
        for secret, name in self._names.items():
            text = re.sub(rf"{re.escape(secret)}(?![\w-])", name, text) if secret in text else text
        if self._ids:
            text = re.sub(r"[\w-]+", lambda word: WITHHELD if word[0].lower() in self._ids else word[0], text)
        return text

    def removed(self, value: Any) -> Any:
        return _with_texts(value, self._without)

    def removed_from_row(self, row: Row) -> Row:
        row = {name: self.removed(value) for name, value in row.items()}
        risky = (name for name in row if name in _MAY_HAVE_URLS or name.startswith(PARAM_PREFIX))
        return row | {name: _with_texts(row[name], without_urls) for name in risky}


class HumanText:
    """Withholds it from the rows of one session that a person played in. Their moves stay."""

    def __init__(self, session: StoredSession) -> None:
        self._game, self._asks = session.game, dict[AskKey, AnyAsk]()
        # Without its rules, a move cannot be told from a remark.
        with suppress(UsageError):
            if self._game:
                condition = Condition.from_record(self._game, session.store.condition(session.header.fingerprint))
                self._asks = logged_asks(condition, session.log)
        fields = (field for ask in self._asks.values() for field in ask.fields)
        self._options = {value for field in fields if isinstance(field, Choice) for value in field.values}

    def _answer(self, row: Row) -> Any:
        ask = self._asks.get(AskKey(row["chair"], row["turn"], row["round"], row["ask"]))
        if ask is None:
            return {name: each if isinstance(each, int | None) else WITHHELD for name, each in row["answer"].items()}
        found = {
            field.name: field.with_words(row["answer"].get(field.name), lambda _: WITHHELD) for field in ask.fields
        }
        # A letter's address is typed too.
        known = {name for field in ask.fields if isinstance(field, Letters) for name in field.recipients}
        return {
            name: {to: text for to, text in each.items() if to in known} if isinstance(each, dict) else each
            for name, each in found.items()
        }

    def _columns(self, table: str, row: Row) -> Iterator[str]:
        own = next((each for each in self._game.tables if each.name == table), None) if self._game else None
        if table in HUMAN_TEXT or own is None:
            yield from HUMAN_TEXT[table]
        elif own.free_text is not None:
            yield from own.free_text
        else:
            yield from (
                name for name, value in row.items() if name not in _NAMES and not isinstance(value, int | float)
            )

    def withheld(self, table: str, row: Row) -> Row:
        """`row` has the table's own columns alone."""
        filled = (name for name in self._columns(table, row) if row.get(name) is not None)
        hidden = {name: WITHHELD for name in filled if not (isinstance(row[name], str) and row[name] in self._options)}
        return row | hidden | ({"answer": self._answer(row)} if table == "asks" and row["answer"] else {})


def participant_without_text(row: Row, study: Study) -> Row:
    options = {each.name: each.options for each in study.file.before + study.file.after}
    answers = row["answers"].items()
    return row | {
        "answers": {
            name: WITHHELD if isinstance(each, str) and each not in options.get(name, ()) else each
            for name, each in answers
        }
    }
