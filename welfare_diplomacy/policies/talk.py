"""What a bot says along with its orders, in a game with pledges."""

from dataclasses import dataclass, field
from typing import Any

from welfare_diplomacy.events import GLOBAL
from welfare_diplomacy.view import MAX_MESSAGE_CHARS, MAX_PLEDGES, View


@dataclass
class Talk:
    view: View
    pledges: list[dict[str, Any]] = field(default_factory=list)
    messages: dict[str, str] = field(default_factory=dict)

    def _channel(self, power: str) -> str:
        return power if power in self.view.recipients else GLOBAL

    def pledge(self, to: str, **terms: object) -> None:
        """In private if it may, and else to all."""
        if len(self.pledges) < MAX_PLEDGES:
            self.pledges.append({"to": self._channel(to), **terms})

    def say(self, to: str, sentences: str) -> None:
        """Once in a game. The view is the only memory, so that a resumed session goes on alike."""
        view, channel = self.view, self._channel(to)
        sentences = sentences if channel == to else f"To {to}: {sentences}"
        sent = (each for past in view.earlier for each in past.messages), view.messages
        if any(
            (each.sender, each.recipient) == (view.power, channel) and sentences in each.text
            for messages in sent
            for each in messages
        ):
            return
        if len(text := f"{self.messages.get(channel, '')} {sentences}".strip()) <= MAX_MESSAGE_CHARS:
            self.messages[channel] = text
