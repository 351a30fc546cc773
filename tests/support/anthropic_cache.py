"""Anthropic's published rules for its prompt cache, for the scripted server. Entries do not expire."""

from hashlib import sha256

from engine.tokens import count_tokens

MAX_MARKS, LOOKBACK, SHORTEST = 4, 20, 1024


class AnthropicCache:
    def __init__(self):
        self._written = set()
        self.tokens = self.read = self.written = 0

    def usage(self, body):
        """What a request reads from the cache and writes to it."""
        contents = [body["system"], *(message["content"] for message in body["messages"])]
        blocks = [block for each in contents for block in ([{"text": each}] if isinstance(each, str) else each)]
        assert all(block["text"].strip() for block in blocks), "a block must hold text"
        starts, hashed, size = [], sha256(), 0
        for block in blocks:
            hashed.update(block["text"].encode() + b"\0")
            size += count_tokens(block["text"])
            starts.append((hashed.digest(), size))
        marks = [place for place, block in enumerate(blocks) if "cache_control" in block]
        assert len(marks) <= MAX_MARKS
        searched = [start for mark in marks for start in starts[max(0, mark - LOOKBACK + 1) : mark + 1]]
        read = max((size for key, size in searched if key in self._written), default=0)
        kept = [starts[mark] for mark in marks if starts[mark][1] >= SHORTEST]
        self._written.update(key for key, _ in kept)
        written = max((size - read for _, size in kept if size > read), default=0)
        self.tokens, self.read, self.written = self.tokens + size, self.read + read, self.written + written
        counts = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        return {"prompt_tokens": size - read - written, "completion_tokens": 100, **counts}

    @property
    def net_cost(self):
        """Of the prompts, as a share of their cost without a cache."""
        return (self.tokens - 0.9 * self.read + 0.25 * self.written) / self.tokens
