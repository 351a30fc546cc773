"""One reader for every game's fields. docs/models.md states its rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import quoted
from engine.fields import MAX_REASONING_CHARS, Essay, Field, FreeText, Values, needs_json
from engine.reading.claims import Claim, labelled_claims, named_values, names_another, unlabelled_claim
from engine.reading.cleaning import blank_spans, blanked, split_thinking, undecorated
from engine.reading.documents import read_document, read_essay
from engine.reading.objects import json_claims, json_objects
from engine.reading.result import Reading
from engine.reading.values import read_value

# Logged with each call. Raise it whenever some reply would be read differently.
READER_VERSION = 2

# These withdraw an answer even if no other is named.
_RETRACTION = re.compile(
    r"\b(?:(?<!to |'s |ll )wait(?= *[,.!…-])|on second thoughts?|on reflection|changed my mind|take (?:that|it) back|"
    r"(?:scratch|strike|ignore|disregard) that|let me (?:reconsider|rethink)|(?<![a-z] )no(?=,))\b"
    r"|잠깐|다시 생각|정정|취소",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(
    rf"{_RETRACTION.pattern}|\b(?:(?<!n't |not )actually|wait|hm+|oops|sorry|correction|i meant?|make (?:that|it)|"
    r"chang(?:e|ed|ing) (?:my|it|that|to)|switch(?:ing)? to|final answer|(?<!'ll )reconsider\w*)\b"
    r"|\b(?:(?:up)?on (?:further|closer)|(?:thinking|looking) (?:about it |at it )?(?:again|more)|typo|my mistake)\b"
    r"|아니|죄송|바꾸|바꿉|변경",
    re.IGNORECASE,
)
# Prose that settles on a value: "I'll go with B", or "B is safer" with no "but" to follow.
_SETTLES = re.compile(
    r"\b(?:(?:I(?:'ll|'d| will| should)?|let's|let me) (?:go with|choose|pick|vote|say)(?: for| to)?|going with|"
    r"my (?:final )?(?:answer|vote|choice|decision) is:?)(?=(?P<after>[^\n]{1,40}))|"
    r"(?<![\w.])(?P<before>[A-Z0-9]{1,20}+%?)(?: +(?:is|seems|looks) (?:the |a )?(?:better|best|safer|more realistic)\b"
    r"(?![^.\n]{0,120}\bbut\b)|으?로 [하가]겠|[을를] 선택하겠|에 투표하겠|[이가] (?:더 )?낫)",
    re.IGNORECASE,
)
_PLAN = re.compile(r"\bif\b[^.!?\n]{0,120}\bnext (?:round|time)\b", re.IGNORECASE)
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
        latest = [claim.value for claim in claims if claim.value is not None][-1]
        claims = [claim for claim in claims if claim.value is not None or _is_meant_as_answer(field, claim, latest)]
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
    if in_doubt or _is_withdrawn(field, last.value, text[last.span[1] :]):
        raise _Unreadable(f"The reply gives more than one {field.label}; it must be just one.")
    return last


def _is_withdrawn(field: Field, value: object, afterwards: str) -> bool:
    afterwards = _PLAN.sub(lambda plan: blanked(plan[0]), afterwards)
    for settled in _SETTLES.finditer(afterwards):
        words = re.sub(rf"^ *{field.label}:| instead\b.*", "", settled["after"] or settled["before"])
        found = read_value(field, words)
        if found and found.value != value:
            return True
    if (cue := _RETRACTION.search(afterwards)) and value not in named_values(field, afterwards[cue.end() :]):
        return True
    cue = _SECOND_THOUGHTS.search(afterwards)
    return cue is not None and names_another(field, value, afterwards[cue.start() :])


def _is_meant_as_answer(field: Field, claim: Claim, latest: object) -> bool:
    """Unlike the prose "Vote: A tough call", "VOTE: D" is a wrong answer and "Vote: moving to C" an unclear one."""
    is_terse = len(claim.words.split()) <= 1
    return claim.stands_alone and (
        claim.is_formal or is_terse or names_another(field, latest, claim.words.removeprefix("A "))
    )


def _prose(raw: str, answers: list[Claim]) -> str:
    """The reply less its answer lines."""
    kept, done = [], 0
    for claim in sorted(answers, key=lambda each: each.start):
        if claim.stands_alone:
            kept.append(raw[done : claim.start])
            done = max(done, claim.end)
    prose = "".join([*kept, raw[done:]])
    return re.sub(r"```\w*\s*```", "", prose).strip()
