"""Keeps a prompt as its difference from the same chair's last one, so that a log grows with what was said."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# Each item is a new line, or a range of the earlier lines.
Delta = list[str | tuple[int, int]]
Message = dict[str, str]


def difference(earlier: list[str], lines: list[str]) -> Delta:
    places = dict(zip(reversed(earlier), range(len(earlier) - 1, -1, -1), strict=True))
    delta: Delta = []
    at = 0
    while at < len(lines):
        start = end = places.get(lines[at], len(earlier))
        while end < len(earlier) and at < len(lines) and earlier[end] == lines[at]:
            end, at = end + 1, at + 1
        if end > start:
            delta.append((start, end))
        else:
            delta.append(lines[at])
            at += 1
    return delta


def applied(earlier: list[str], delta: Delta) -> list[str]:
    lines: list[str] = []
    for item in delta:
        lines += [item] if isinstance(item, str) else earlier[item[0] : item[1]]
    return lines


def as_lines(messages: Sequence[Mapping[str, str]]) -> tuple[list[str], list[tuple[str, int]]]:
    """All the messages' lines, and each message's role and number of lines."""
    split = [(message["role"], message["content"].split("\n")) for message in messages]
    return [line for _, lines in split for line in lines], [(role, len(lines)) for role, lines in split]


class StoredPrompt(Sequence[Message]):
    """A prompt's messages, put together when they are read."""

    def __init__(self, roles: list[tuple[str, int]], delta: Delta, base: "StoredPrompt | None") -> None:
        self._roles, self._delta, self._base = roles, delta, base
        self._line_count = sum(count for _, count in roles)
        # Shared along a chain: the prompt that was read last, and its lines. Prompts are mostly read in order.
        self._latest: list[tuple[Delta | None, list[str]]] = base._latest if base else [(None, [])]

    def is_whole(self) -> bool:
        """Whether the delta fits its base and gives every line. A slice would hide it if not."""
        available = self._base._line_count if self._base else 0
        ranges = [item for item in self._delta if not isinstance(item, str)]
        count = len(self._delta) - len(ranges) + sum(end - start for start, end in ranges)
        return count == self._line_count and all(0 <= start < end <= available for start, end in ranges)

    def _lines(self) -> list[str]:
        (known, lines), deltas = self._latest[0], []
        prompt: StoredPrompt | None = self
        while prompt is not None and prompt._delta is not known:
            deltas.append(prompt._delta)
            prompt = prompt._base
        for delta in reversed(deltas):
            lines = applied(lines, delta)
        self._latest[0] = self._delta, lines
        return lines

    def __iter__(self) -> Iterator[Message]:
        lines, at = self._lines(), 0
        for role, count in self._roles:
            yield {"role": role, "content": "\n".join(lines[at : at + count])}
            at += count

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __len__(self) -> int:
        return len(self._roles)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)
