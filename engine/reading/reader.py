"""One reader for every game's fields. docs/models.md states its rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import quoted
from engine.fields import MAX_REASONING_CHARS, Essay, Field, FreeText, Values, needs_json
from engine.reading.claims import Claim, labelled_claims, names_another, unlabelled_claim
from engine.reading.cleaning import blank_spans, split_thinking, undecorated
from engine.reading.documents import read_document, read_essay
from engine.reading.objects import json_claims, json_objects
from engine.reading.result import Reading

_SECOND_THOUGHTS = re.compile(
    r"\b(?:actually|wait|on second thoughts?|on reflection|scratch that|strike that|correction|i meant?|"
    r"make (?:that|it)|chang(?:e|ed|ing) (?:my|it|that|to)|switch(?:ing)? to|final answer|reconsider\w*)\b|아니",
    re.IGNORECASE,
)
_ONLY_A_JOIN = re.compile(r"(?:\W|\d[.)]|\b(?:or|and|either)\b)*", re.IGNORECASE)


class _Unreadable(Exception):
    pass


def continued(opening: str, reply: str) -> str:
    """A reply with its prefilled opening. Some servers repeat the opening, and some ignore it."""
    return reply if reply.lstrip().startswith(("{", "`", "<")) else opening + reply


def read_reply(reply: str, fields: Sequence[Field], opening: str = "") -> Reading:
    whole = continued(opening, reply)
    thinking, raw = split_thinking(whole)
    if not raw.strip():
        return Reading(None, "The reply has thinking but no answer." if thinking else "The reply is empty.")
    if isinstance(fields[0], Essay):
        return read_essay(raw, fields[0])
    if not needs_json(fields):
        return _read_lines(raw, fields)
    reading, added = read_document(raw, fields), len(whole) - len(reply)
    return replace(reading, spans={name: (start - added, end - added) for name, (start, end) in reading.spans.items()})


def _read_lines(raw: str, fields: Sequence[Field]) -> Reading:
    objects = json_objects(raw)
    text = undecorated(blank_spans(raw, [(each.start, each.end) for each in objects]))
    required = [field for field in fields if not field.optional]

    values: Values = {}
    chosen: dict[str, Claim] = {}
    problems = []
    for field in fields:
        claims = [*json_claims(field, objects, raw), *labelled_claims(field, fields, text, raw)]
        if not claims and required == [field] and (claim := unlabelled_claim(field, text, raw)):
            claims = [claim]
        try:
            chosen[field.name] = _final(field, sorted(claims, key=lambda each: each.start), text)
            values[field.name] = chosen[field.name].value
        except _Unreadable as error:
            values[field.name] = None
            if not field.optional:
                problems.append(str(error))
    if problems:
        return Reading(None, " ".join(problems))

    reasoning = next((each.reasoning for each in reversed(objects) if each.reasoning), None)
    return Reading(
        values,
        reasoning=(reasoning or _prose(raw, list(chosen.values())))[:MAX_REASONING_CHARS],
        spans={name: claim.span for name, claim in chosen.items()},
    )


def _final(field: Field, claims: list[Claim], text: str) -> Claim:
    """The claim that the reply stands by: its last, unless the reply leaves that in doubt."""
    if any(claim.value is not None for claim in claims):
        # "Vote: A tough call" is prose, whereas "VOTE: D" is a wrong answer.
        claims = [claim for claim in claims if claim.value is not None or _is_meant_as_answer(claim)]
    if not claims:
        raise _Unreadable(f"The reply gives no {field.label}; it must be {field.expected}.")
    last = claims[-1]
    if last.value is None:
        given = f"is {quoted(last.words)}" if last.words else "has no value"
        raise _Unreadable(f"{field.label} {given}; it must be {field.expected}.")
    if isinstance(field, FreeText):
        return last

    rival = next((claim for claim in reversed(claims) if claim.value not in (None, last.value)), None)
    in_doubt = False
    if rival:
        between = text[rival.end : last.start]
        is_a_list = _ONLY_A_JOIN.fullmatch(between) and not re.search(
            r"final|correct|revised|updated|actually", text[last.start : last.span[0]], re.IGNORECASE
        )
        is_an_aside = not (last.stands_alone and (last.is_formal or not rival.is_formal))
        in_doubt = bool(is_a_list) or (is_an_aside and not _SECOND_THOUGHTS.search(text[rival.end : last.end]))
    afterwards = text[last.span[1] :]
    if cue := _SECOND_THOUGHTS.search(afterwards):
        in_doubt |= names_another(field, last.value, afterwards[cue.start() :])
    if in_doubt:
        raise _Unreadable(f"The reply gives more than one {field.label}; it must be just one.")
    return last


def _is_meant_as_answer(claim: Claim) -> bool:
    return claim.stands_alone and (claim.is_formal or len(claim.words.split()) <= 1)


def _prose(raw: str, answers: list[Claim]) -> str:
    """The reply less its answer lines."""
    kept, done = [], 0
    for claim in sorted(answers, key=lambda each: each.start):
        if claim.stands_alone:
            kept.append(raw[done : claim.start])
            done = max(done, claim.end)
    prose = "".join([*kept, raw[done:]])
    return re.sub(r"```\w*\s*```", "", prose).strip()
