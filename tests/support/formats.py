"""A scripted reply in each provider's own format, whole or as a stream of events."""

import json

_ANTHROPIC_FINISH = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
_GEMINI_FINISH = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}


def _halves(says):
    text = says.text or ""
    return text[: len(text) // 2], text[len(text) // 2 :]


def _sse(events):
    return [f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n" for event in events]


def openai(says, streams):
    def payload(choices, usage=None):
        kind = "chat.completion.chunk" if streams else "chat.completion"
        named = {"model": says.model, "system_fingerprint": says.fingerprint}
        totals = usage and {"total_tokens": usage["prompt_tokens"] + usage["completion_tokens"], **usage}
        return {"id": "1", "object": kind, "created": 1, **named, "choices": choices, "usage": totals}

    thinking = {"role": "assistant", "reasoning_content": says.thinking or None}
    if not streams:
        message = thinking | {"content": says.text} | says.message
        return payload([{"index": 0, "message": message, "finish_reason": says.finish, **says.choice}], says.usage)
    deltas = [thinking, *({"content": half} for half in _halves(says)), *filter(None, [says.message])]
    events = [payload([{"index": 0, "delta": delta}]) for delta in deltas]
    events.append(payload([{"index": 0, "delta": {}, "finish_reason": says.finish, **says.choice}]))
    return _sse([*events, *([payload([], says.usage)] if says.usage else []), "[DONE]"])


def anthropic(says, streams):
    usage = says.usage or {"prompt_tokens": 0, "completion_tokens": 0}
    sent = {"input_tokens": usage["prompt_tokens"]} | {key: usage[key] for key in usage if key.startswith("cache_")}
    received = {"output_tokens": usage["completion_tokens"]}
    if details := usage.get("completion_tokens_details"):
        received["output_tokens_details"] = {"thinking_tokens": details["reasoning_tokens"]}
    finish = {"stop_reason": _ANTHROPIC_FINISH.get(says.finish, says.finish), "stop_sequence": None}
    message = {"id": "1", "type": "message", "role": "assistant", "model": says.model}
    blocks = {"thinking": [says.thinking] if says.thinking else [], "text": _halves(says) if says.text else []}
    if not streams:
        content = [{"type": kind, kind: "".join(parts), "signature": "s"} for kind, parts in blocks.items() if parts]
        return message | finish | {"content": content, "usage": sent | received}
    events = [{"type": "message_start", "message": message | {"content": [], "usage": sent | {"output_tokens": 1}}}]
    for index, (kind, parts) in enumerate(each for each in blocks.items() if each[1]):
        at = {"index": index}
        events.append({"type": "content_block_start", **at, "content_block": {"type": kind, kind: ""}})
        events += [{"type": "content_block_delta", **at, "delta": {"type": f"{kind}_delta", kind: p}} for p in parts]
        events.append({"type": "content_block_stop", **at})
    events += [{"type": "message_delta", "delta": finish, "usage": received}, {"type": "message_stop"}]
    return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


def gemini(says, streams):
    def payload(parts, is_last):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0}
        if not is_last:
            return {"candidates": [candidate], "modelVersion": says.model}
        candidate["finishReason"] = _GEMINI_FINISH.get(says.finish, says.finish)
        return {"candidates": [candidate], "modelVersion": says.model, **({"usageMetadata": counts} if counts else {})}

    counts = None
    if usage := says.usage:
        thoughts = usage.get("completion_tokens_details", {}).get("reasoning_tokens", 0)
        counts = {
            "promptTokenCount": usage["prompt_tokens"],
            "candidatesTokenCount": usage["completion_tokens"] - thoughts,
            "totalTokenCount": usage.get("total_tokens", usage["prompt_tokens"] + usage["completion_tokens"]),
            **({"thoughtsTokenCount": thoughts} if thoughts else {}),
        }
        if details := usage.get("prompt_tokens_details"):
            counts["cachedContentTokenCount"] = details["cached_tokens"]
    parts = [{"text": says.thinking, "thought": True}] if says.thinking else []
    if not streams:
        return payload([*parts, {"text": says.text or ""}], True)
    parts += [{"text": half} for half in _halves(says)]
    return _sse(payload([part], part is parts[-1]) for part in parts)


def ollama(says, streams):
    def payload(message, done):
        line = {"model": says.model, "message": {"role": "assistant", "content": "", **message}, "done": done}
        counts = {"prompt_eval_count": "prompt_tokens", "eval_count": "completion_tokens"} if says.usage else {}
        return line | {"done_reason": says.finish} | {key: says.usage[counts[key]] for key in counts} if done else line

    thinking = {"thinking": says.thinking} if says.thinking else {}
    if not streams:
        return payload(thinking | {"content": says.text or ""}, True)
    lines = [payload(each, False) for each in (thinking, *({"content": half} for half in _halves(says)))]
    return [json.dumps(line) + "\n" for line in (*lines, payload({}, True))]


def format_for(path):
    ends = {"/messages": anthropic, "enerateContent": gemini, "/api/chat": ollama}
    return next((writer for end, writer in ends.items() if path.partition("?")[0].endswith(end)), openai)


def chat_messages(request):
    """A request's messages in any of the formats, as roles and plain texts."""

    def text(content):
        return content if isinstance(content, str) else "".join(part["text"] for part in content)

    if "contents" in request:
        system = request.get("system_instruction") or request["systemInstruction"]
        turns = [("system", system["parts"]), *((each["role"], each["parts"]) for each in request["contents"])]
    else:
        turns = [("system", request["system"])] if "system" in request else []
        turns += [(each["role"], each["content"]) for each in request["messages"]]
    return [{"role": role.replace("model", "assistant"), "content": text(content)} for role, content in turns]
