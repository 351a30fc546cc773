"""The columns that every table starts with, and the two tables that every game has."""

from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Annotated, Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

import framings
from engine.condition import digest
from engine.effort import medium_of, ri_by_ask, ri_units
from engine.records import Attempt, ConditionRecord, Effort, FailedCall, Header, SessionLog, about
from engine.seats import seat_id, seats_id
from engine.survival.wording import FRAMING
from engine.tables import table_columns
from engine.tokens import count_tokens

_NO_EFFORT = Effort()


class Identity(Struct):
    session: Annotated[str, about("The session's id.")]
    game: Annotated[str, about("The game's name.")]
    status: Annotated[str, about("`completed`, `forfeited`, `died`, `withdrawn`, `failed` or `unfinished`.")]
    purpose: Annotated[str, about("`data`, `practice`, `pilot`, `demo` or `debug`. Analyse only `data`.")]
    fingerprint: Annotated[str, about("Hash of the rules version, settings and templates. Equal means the same game.")]
    player: Annotated[
        str,
        about(
            "In `asks`, whoever answered. Elsewhere the design's seat under test, else any person, "
            "else the only model, else the plain seat."
        ),
    ]
    player_kind: Annotated[str, about("`human`, `model` or `bot`.")]
    participant: Annotated[str | None, about("A study's pseudonym for a person; empty outside a study.")]
    session_index: Annotated[int | None, about("1 for a participant's first session; empty outside a study.")]
    seed: Annotated[int, about("Decides every random draw.")]
    repeat: Annotated[int, about("Which of `--repeats` this is, from 1.")]


class Hashes(Struct):
    """What a report needs to tell which rows it may pool, from any one table."""

    seats_id: Annotated[
        str, about("Hash of each chair's model, endpoint and parameters. Do not pool a player across these.")
    ]
    player_id: Annotated[str, about("The `seats_id` that the session's player would have in every chair.")]
    company_id: Annotated[
        str | None,
        about("The same for the seat that holds all other chairs, or a hash of several; empty if there is none."),
    ]
    rules_id: Annotated[str, about("Hash of the rules version and of every template but the framing.")]
    framing_id: Annotated[str | None, about("Hash of the framing's text; empty in a game without one.")]


def hashes(header: Header, templates: dict[str, str], rules_version: int) -> Hashes:
    """`templates` are as `template_hashes` gives them."""
    seats, own = header.seats, header.player_chairs
    others = {chair: seat for chair, seat in seats.items() if chair not in own}
    company = list(others.values())
    if company and all(seat.identity == company[0].identity for seat in company):
        others = dict.fromkeys(seats, company[0])
    return Hashes(
        seats_id=seats_id(seats),
        player_id=seat_id(seats, own[0]),
        company_id=seats_id(others) if others else None,
        rules_id=digest((rules_version, {name: each for name, each in templates.items() if name != FRAMING}), 8),
        framing_id=templates.get(FRAMING),
    )


def template_hashes(condition: ConditionRecord) -> dict[str, str]:
    return {name: digest(text, 8) for name, text in sorted(condition.templates.items())}


class Origin(Struct):
    """These follow a table's own columns."""

    framing_file: Annotated[str | None, about("The name of a framing file of one's own, without its folder.")]
    templates_folder: Annotated[str | None, about("The name of the folder given to `--templates`, without its path.")]
    run: Annotated[str | None, about("The name given by `run --name`. Several names are joined by commas.")]
    retry_of: Annotated[str | None, about("The failed session that this one plays again, by `run --retry-failed`.")]
    discarded: Annotated[str | None, about("The reason given to `store discard`. Leave such sessions out.")]
    stand_in: Annotated[str | None, about("At a live table, the bot that answers for the absent; otherwise empty.")]


def framing_file(header: Header) -> str | None:
    framing = header.settings.get("framing")
    path = header.framing_file or (None if framing in ("custom", *framings.NAMES) else framing)
    # It parts a path at either kind of slash, wherever the session was played.
    return PureWindowsPath(path).name if path else None


def paid_calls(log: SessionLog) -> list[Attempt | FailedCall]:
    """This session's own model calls, also any that broke off but were counted, and what its agents reported."""
    own = (each for each in log.attempts if not each.inherited)
    answers = (each for each in own if each.exchange or (each.player_kind == "bot" and each.effort != _NO_EFFORT))
    return [*answers, *(each for each in log.failed_calls if each.effort != _NO_EFFORT)]


def total(calls: Sequence[Attempt | FailedCall], column: str) -> Any:
    values = [getattr(call.effort, column) for call in calls]
    return round(sum(values), 10) if values and None not in values else None


class SessionRow(Struct):
    score: Annotated[
        float | None,
        about(
            "The player's final score or utility, as a mean if it held several chairs; empty if failed or unfinished."
        ),
    ]
    forked_from: Annotated[str | None, about("The session that this one is a fork of.")]
    forked_at: Annotated[list[Any] | None, about("The ask at which it forked: chair, turn, round and kind.")]
    beside: Annotated[str | None, about("The session that was played beside this one, on the same seed.")]
    rules_version: Annotated[int, about("Part of the fingerprint.")]
    templates: Annotated[dict[str, str], about("Part of the fingerprint: a hash of each template's text.")]
    seats: Annotated[dict[str, Any], about("Each chair's resolved seat.")]
    started_at: Annotated[str, about("UTC.")]
    ended_at: Annotated[str | None, about("UTC.")]
    prompt_tokens: Annotated[
        int | None,
        about(
            "Sum over all model calls and agents' reports; empty if any lacks it. It includes a call that broke off "
            "but was counted, which has no row in `asks`. `chairs` has each seat's."
        ),
    ]
    completion_tokens: Annotated[int | None, about("Likewise.")]
    cost: Annotated[float | None, about("Likewise, in US dollars.")]
    problem: Annotated[str | None, about("Why the session failed, or the last error that left it unfinished.")]
    release: Annotated[str, about("The squid-tui release that began it.")]
    failure: Annotated[
        str | None, about("The `outcome` that failed it: `unreadable`, `cut_off` or `refused`; empty if not recorded.")
    ]
    medium: Annotated[str | None, about("Where its people answered: `terminal`, `browser` or `mixed`; else empty.")]


# The columns of `SessionRow` that need more than a session's header and ending.
FROM_THE_LOG = ("prompt_tokens", "completion_tokens", "cost", "problem", "failure", "medium")


def session_row(log: SessionLog, templates: dict[str, str], rules_version: int) -> SessionRow:
    calls = paid_calls(log)
    return SessionRow(
        score=log.ending.score if log.ending else None,
        forked_from=log.header.forked_from,
        forked_at=list(log.header.forked_at) if log.header.forked_at else None,
        beside=log.header.beside,
        rules_version=rules_version,
        templates=templates,
        seats=msgspec.to_builtins(log.header.seats),
        started_at=log.header.started_at,
        ended_at=log.ending.at if log.ending else None,
        prompt_tokens=total(calls, "prompt_tokens"),
        completion_tokens=total(calls, "completion_tokens"),
        cost=total(calls, "cost"),
        problem=log.ending.problem if log.ending else log.interruption,
        release=log.header.release,
        failure=log.failure,
        medium=medium_of(log.attempts),
    )


class AskRow(Struct, frozen=True):
    chair: Annotated[str, about("The place in the game that was asked.")]
    turn: Annotated[int | str, about("The game's round or phase, such as `3` or `S1901M`.")]
    round: Annotated[int | None, about("The round of messages within the turn, in a game with talk.")]
    ask: Annotated[str, about("The kind of ask.")]
    attempt: Annotated[int, about("1, or 2 and 3 when an unreadable reply was asked again.")]
    prompt: Annotated[list[dict[str, str]] | None, about("The chat messages sent to a model.")]
    params: Annotated[dict[str, Any] | None, about("The parameters sent with them, any JSON schema included.")]
    reply: Annotated[str | None, about("A model's reply as received.")]
    thinking: Annotated[str | None, about("A model's thinking, from its own channel or from tags in the reply.")]
    finish_reason: Annotated[str | None, about("The provider's; `length` means cut off by `max_tokens`.")]
    reasoning: Annotated[str | None, about("What a person typed, or a model's reply less its answer lines.")]
    answer: Annotated[dict[str, Any] | None, about("The fields' values; empty unless `outcome` is `read`.")]
    problem: Annotated[str | None, about("Why the reply gave no answer.")]
    inherited: Annotated[bool, about("1 in a fork, for an attempt that its parent made. It has no effort here.")]
    answered_at: Annotated[str, about("UTC.")]
    ri: Annotated[float | None, about("The ask's reasoning investment; on first attempts only.")]
    ri_unit: Annotated[str | None, about("`seconds`, `completion_tokens` or `text_tokens`; empty for a bot.")]


class OutcomeRow(Struct, frozen=True):
    outcome: Annotated[
        str | None,
        about(
            "`read`, `unreadable`, `cut_off`, `refused` (only where the provider says so) or `declined` (an optional "
            "ask was skipped). At a live table also `timed_out`, `away` (after two misses in a row) or `withdrawn`, "
            "and then the next attempt is the stand-in's. Empty where a log of store format 1 cannot tell."
        ),
    ]
    retries: Annotated[int | None, about("Calls that failed before this reply came; empty if not recorded.")]
    timeouts: Annotated[int | None, about("How many of those timed out.")]
    model_version: Annotated[str | None, about("The model that answered, as its reply names it.")]
    prompt_short: Annotated[
        bool | None, about("1 if the server counted far fewer tokens than were sent, so it probably cut the prompt.")
    ]
    reader_version: Annotated[int | None, about("The version of the rules by which a model's reply was read.")]
    medium: Annotated[str | None, about("Where a person gave it: `terminal` or `browser`. Never pool their seconds.")]
    kept: Annotated[bool, about("1 if a person let an earlier answer stand and never saw this ask. It has no effort.")]


def ask_rows(log: SessionLog, *, count_typed: bool = True, with_prompts: bool = True) -> Iterator[dict[str, Any]]:
    ri, units = ri_by_ask(log.attempts), ri_units(log.attempts)
    at_table = table_columns(log)
    for attempt in log.attempts:
        key, call = attempt.key, attempt.exchange
        row = AskRow(
            chair=key.chair,
            turn=key.turn,
            round=key.round,
            ask=key.kind,
            attempt=attempt.number,
            prompt=list(call.messages) if call and with_prompts else None,
            params=call.params if call else None,
            reply=call.reply if call else None,
            thinking=(call and call.thinking) or None,
            finish_reason=call.finish_reason if call else None,
            reasoning=attempt.reasoning or None,
            answer=attempt.values,
            problem=attempt.problem,
            inherited=attempt.inherited,
            answered_at=attempt.at,
            ri=ri.get(key) if attempt.number == 1 else None,
            ri_unit=None if attempt.player_kind == "bot" or attempt.inherited else units.get(key.chair),
        )
        # Erasure empties a person's reasoning, so how much they typed is unknown.
        effort = _effort(attempt) if count_typed and key.chair not in log.header.erased else attempt.effort
        outcome = OutcomeRow(
            outcome=attempt.outcome,
            retries=attempt.retries,
            timeouts=attempt.timeouts,
            model_version=call.model_version if call else None,
            prompt_short=call.prompt_short if call else None,
            reader_version=call.reader_version if call else None,
            medium=attempt.person_medium,
            kept=attempt.kept,
        )
        answerer = {"player": attempt.player, "player_kind": attempt.player_kind}
        yield answerer | asdict(row) | asdict(effort) | asdict(outcome) | asdict(at_table(key.chair, key.turn))


def _effort(attempt: Attempt) -> Effort:
    """A person's tokens are counted here, from the logged text, to keep the vocabulary out of their game."""
    was_unseen = attempt.kept or (attempt.values is None and attempt.effort == Effort())
    if attempt.player_kind != "human" or attempt.inherited or attempt.is_dictated or was_unseen:
        return attempt.effort
    return msgspec.structs.replace(attempt.effort, text_tokens=count_tokens(attempt.reasoning))
