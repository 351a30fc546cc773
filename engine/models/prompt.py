"""Turns an ask into chat messages, and its fields into a JSON schema."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from engine.asks import AnyAsk
from engine.models.client import UNFINISHED
from engine.reading.cleaning import split_thinking
from engine.records import Attempt

# An unreadable reply is quoted back by its end, so that a long one cannot fill the context.
_QUOTED_CHARS = 4000


def build_messages(ask: AnyAsk, earlier: Sequence[Attempt], *, structured: bool) -> list[dict[str, str]]:
    reply_format = ask.wording.render("format.j2", SimpleNamespace(fields=ask.fields, as_json=structured))
    messages = [
        {"role": "system", "content": ask.brief},
        {"role": "user", "content": "\n\n".join((ask.situation, ask.question, reply_format))},
    ]
    for attempt in earlier:
        # A reply that ran away is not quoted at all: small models would only carry on with it.
        call = attempt.exchange
        said = split_thinking(call.reply)[1].strip() if call and call.finish_reason not in UNFINISHED else ""
        messages += [
            # Some providers refuse an empty message.
            {"role": "assistant", "content": said[-_QUOTED_CHARS:] or "…"},
            {
                "role": "user",
                "content": ask.wording.render("again.j2", SimpleNamespace(problem=attempt.problem)),
            },
        ]
    return messages


def response_format(ask: AnyAsk) -> dict[str, Any]:
    properties: dict[str, Any] = {"reasoning": {"type": "string"}}
    for field in ask.fields:
        properties[field.name] = {"anyOf": [field.schema(), {"type": "null"}]} if field.optional else field.schema()
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": ask.key.kind, "strict": True, "schema": schema}}
