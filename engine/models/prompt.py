"""Turns an ask into chat messages, and its fields into a JSON schema."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from engine.asks import AnyAsk
from engine.fields import needs_json
from engine.models.client import UNFINISHED
from engine.reading.cleaning import split_thinking
from engine.reading.reader import continued
from engine.records import Attempt

# An unreadable reply is quoted back by its end, so that a long one cannot fill the context.
_QUOTED_CHARS = 4000


def build_messages(ask: AnyAsk, earlier: Sequence[Attempt], *, structured: bool) -> list[dict[str, str]]:
    form = SimpleNamespace(
        fields=ask.fields, as_json=structured or needs_json(ask.fields), invites_reasoning=ask.invites_reasoning
    )
    reply_format = ask.wording.render("format.j2", form)
    messages = [
        {"role": "system", "content": ask.brief},
        {"role": "user", "content": "\n\n".join((ask.situation, ask.question, reply_format))},
    ]
    for attempt in earlier:
        # A reply that ran away is not quoted at all: small models would only carry on with it.
        call = attempt.exchange
        said = ""
        if call and call.finish_reason not in UNFINISHED:
            said = split_thinking(continued(prefilled(call.messages), call.reply))[1].strip()
        messages += [
            # Some providers refuse an empty message.
            {"role": "assistant", "content": said[-_QUOTED_CHARS:] or "…"},
            {
                "role": "user",
                "content": ask.wording.render("again.j2", SimpleNamespace(problem=attempt.problem)),
            },
        ]
    return messages


def opening(ask: AnyAsk) -> str:
    """How a JSON reply must begin, for a seat that fills this in."""
    return f'{{"{"reasoning" if ask.invites_reasoning else ask.fields[0].name}":' if needs_json(ask.fields) else ""


def prefilled(messages: list[dict[str, str]]) -> str:
    return messages[-1]["content"] if messages[-1]["role"] == "assistant" else ""


def response_format(ask: AnyAsk) -> dict[str, Any]:
    properties: dict[str, Any] = {"reasoning": {"type": "string"}} if ask.invites_reasoning else {}
    for field in ask.fields:
        properties[field.name] = {"anyOf": [field.schema(), {"type": "null"}]} if field.optional else field.schema()
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": ask.key.kind, "strict": True, "schema": schema}}
