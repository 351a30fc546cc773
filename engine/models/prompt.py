"""Turns an ask into chat messages, and its fields into a JSON schema."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from engine.asks import AnyAsk, AskKey
from engine.fields import needs_json
from engine.models.client import LOCAL, Request
from engine.reading.cleaning import split_thinking
from engine.reading.reader import continued
from engine.records import Attempt, SeatSpec
from engine.wording import TemplateError

# An unreadable reply is quoted back by its end, so that a long one cannot fill the context.
_QUOTED_CHARS = 4000

_SYSTEM, _USER = "=== system ===\n", "\n=== user ===\n"

_EDITED = "edited "

DEFAULT_TIMEOUT = 600.0


def edit_name(key: AskKey) -> str:
    """A prompt edited for one ask is kept under this name among the templates, so the fingerprint covers it."""
    return _EDITED + " ".join(str(part) for part in key if part is not None)


def without_edits(templates: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in templates.items() if not name.startswith(_EDITED)}


def as_editable(messages: Sequence[dict[str, str]]) -> str:
    return f"{_SYSTEM}{messages[0]['content']}{_USER}{messages[1]['content']}"


def _opening_messages(ask: AnyAsk, structured: bool, invites_reasoning: bool) -> tuple[str, str]:
    if (edited := ask.wording.texts.get(edit_name(ask.key))) is not None:
        system, has_user, user = edited.removeprefix(_SYSTEM).partition(_USER)
        if not (edited.startswith(_SYSTEM) and has_user):
            raise TemplateError(
                f"Keep the two lines `{_SYSTEM.strip()}` and `{_USER.strip()}`; they part the messages."
            )
        return system, user.removesuffix("\n")
    as_json = structured or needs_json(ask.fields)
    form = SimpleNamespace(fields=ask.fields, as_json=as_json, invites_reasoning=invites_reasoning)
    return ask.brief, "\n\n".join((ask.situation, ask.question, ask.wording.render("format.j2", form)))


def build_messages(
    ask: AnyAsk, earlier: Sequence[Attempt], *, structured: bool, invite_reasoning: bool = True
) -> list[dict[str, str]]:
    system, user = _opening_messages(ask, structured, invite_reasoning and ask.invites_reasoning)
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    for attempt in earlier:
        # A reply that ran away is not quoted at all: small models would only carry on with it.
        call = attempt.exchange
        said = ""
        if call and attempt.outcome in ("unreadable", None):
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


def opening(ask: AnyAsk, invite_reasoning: bool = True) -> str:
    """How a JSON reply must begin, for a seat that fills this in."""
    first = "reasoning" if invite_reasoning and ask.invites_reasoning else ask.fields[0].name
    return f'{{"{first}":' if needs_json(ask.fields) else ""


def prefilled(messages: Sequence[dict[str, str]]) -> str:
    return messages[-1]["content"] if messages[-1]["role"] == "assistant" else ""


def response_format(ask: AnyAsk, invite_reasoning: bool = True) -> dict[str, Any]:
    properties: dict[str, Any] = {"reasoning": {"type": "string"}} if invite_reasoning and ask.invites_reasoning else {}
    for field in ask.fields:
        properties[field.name] = {"anyOf": [field.schema(), {"type": "null"}]} if field.optional else field.schema()
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": ask.key.kind, "strict": True, "schema": schema}}


def build_request(seat: SeatSpec, ask: AnyAsk, earlier: Sequence[Attempt] = ()) -> Request:
    params = seat.playing_params
    structured, invite = params.pop("structured", False), params.pop("invite_reasoning", True)
    timeout = seat.params.get("timeout", DEFAULT_TIMEOUT)
    if structured:
        params["response_format"] = response_format(ask, invite)
    messages = build_messages(ask, earlier, structured=structured, invite_reasoning=invite)
    if params.pop("prefill", False) and (begun := opening(ask, invite)):
        messages.append({"role": "assistant", "content": begun})
    return Request(seat.name.removeprefix(LOCAL), messages, params, timeout)
