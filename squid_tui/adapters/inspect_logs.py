"""Reads the sessions out of an Inspect AI log. They are plain data, and nothing in them is run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.condition import digest
from engine.errors import UsageError, quoted
from engine.journal import Entries
from engine.records import ConditionRecord, SessionLog
from engine.store.store import Store
from squid_tui.adapters import need_extra

STORE_KEY = "squid_tui_session"
LOG_SUFFIXES = (".eval", ".json")

# Inspect's options that say how calls are made, and not what a model answers. Headers may hold a key.
_NOT_PARAMS = {
    *("max_retries", "timeout", "attempt_timeout", "stream_idle_timeout", "max_connections", "adaptive_connections"),
    *("cache", "cache_prompt", "batch", "fail_on_refusal", "extra_headers"),
}


class PlayedSession(msgspec.Struct):
    """What a sample keeps in its store."""

    condition: ConditionRecord
    log: SessionLog


def _params(log: Any) -> dict[str, Any]:
    """So that sessions which were sampled differently are never pooled."""
    config = log.eval.model_generate_config.merge(log.plan.config)
    params: dict[str, Any] = config.model_dump(mode="json", exclude_none=True, exclude=_NOT_PARAMS)
    if log.eval.model_args or log.eval.model_base_url:
        # Either may hold a secret.
        setup = log.eval.model_dump(mode="json", include={"model_args", "model_base_url"})
        params["inspect_setup"] = digest(setup, 8)
    return params


def _with_params(log: SessionLog, params: dict[str, Any]) -> SessionLog:
    seats = {
        chair: replace(seat, params=params) if seat.kind == "model" else seat
        for chair, seat in log.header.seats.items()
    }
    attempts = [
        replace(each, exchange=replace(each.exchange, params=params)) if each.exchange else each
        for each in log.attempts
    ]
    return replace(log, header=replace(log.header, seats=seats), attempts=attempts)


def _sessions(path: Path) -> Iterator[PlayedSession]:
    from inspect_ai.log import read_eval_log, read_eval_log_samples

    # As a local path, since Inspect would fetch anything that looks like a URL.
    file = str(path.resolve())
    try:
        params = _params(read_eval_log(file, header_only=True))
        for sample in read_eval_log_samples(file, all_samples_required=False, resolve_attachments=True):
            if STORE_KEY in sample.store:
                played = msgspec.convert(sample.store[STORE_KEY], PlayedSession)
                if digest(played.condition) != played.log.header.fingerprint:
                    raise ValueError("a session's settings do not match its fingerprint")
                yield replace(played, log=_with_params(played.log, params))
    # Its readers raise the errors of several libraries.
    except Exception as error:
        raise UsageError(f"{path} cannot be read as a log of Inspect ({quoted(str(error), 120)}).") from None


@contextmanager
def as_store(path: Path) -> Iterator[Path]:
    """A temporary store with the log's sessions."""
    need_extra("inspect", "inspect_ai")
    with TemporaryDirectory() as folder:
        with Store(Path(folder, path.name)) as store:
            found = 0
            for played in _sessions(path):
                log, found = played.log, found + 1
                store.create(log.header, played.condition, past=log.attempts)
                store.append(log.header.id, Entries(events=list(enumerate(log.events)), ending=log.ending))
        if not found:
            raise UsageError(f"{path} has no session. Give the log of a task such as squid_tui/GAME, with its samples.")
        yield store.path
