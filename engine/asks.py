"""What a game puts to a chair, and what it takes back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from engine.fields import Field, Values
from engine.wording import Wording

ViewT = TypeVar("ViewT")


class AskKey(NamedTuple):
    chair: str
    turn: int | str
    round: int | None
    kind: str

    @property
    def address(self) -> str:
        """As `replay --at` takes it."""
        return ":".join(str(part) for part in self if part is not None)


class StandIn(NamedTuple):
    """A bot that the game itself puts in a chair. The log gives its answers its own label."""

    label: str
    policy: "Policy"


@dataclass(frozen=True)
class Ask(Generic[ViewT]):
    """Every word of an ask is rendered from its view, so it can hold nothing that the chair may not know.

    The words are rendered only when read: bots need none.
    """

    key: AskKey
    view: ViewT
    fields: tuple[Field, ...]
    wording: Wording
    optional: bool = False
    invites_reasoning: bool = True
    # It makes up for a model's lack of memory, so people and bots decline it unseen.
    models_only: bool = False
    # It answers in place of the chair's seat, which never meets the ask.
    stand_in: StandIn | None = None

    @cached_property
    def brief(self) -> str:
        return self.wording.render("brief.j2", self.view)

    @cached_property
    def situation(self) -> str:
        """The view in words, for a prompt. A screen draws the same facts."""
        return self.wording.render("view.j2", self.view)

    @cached_property
    def question(self) -> str:
        return self.wording.render(f"{self.key.kind}.j2", self.view)

    def accepts(self, values: Values | None) -> bool:
        if values is None:
            return self.optional
        return len(values) == len(self.fields) and all(
            field.name in values
            and (field.optional if values[field.name] is None else field.accepts(values[field.name]))
            for field in self.fields
        )


@dataclass(frozen=True)
class Answer:
    """All that a game learns of an answer. Who gave it, and at what effort, is in the log's `Attempt`."""

    values: Values
    reasoning: str = ""


AnyAsk = Ask[Any]
Policy = Callable[[AnyAsk], Answer | None]
