"""What a screen tells the app when the user wants to be somewhere else."""

from dataclasses import dataclass
from typing import Literal

from textual.message import Message

from squid_tui.sessions.plans import Plan

# When to stop before a model call. A fork that is sent from the inspector has stopped for its first already.
Steps = Literal["never", "always", "after the first"]


@dataclass
class PlanChosen(Message):
    plan: Plan
    steps: Steps = "never"


@dataclass
class SessionChosen(Message):
    session: str


@dataclass
class ReplayChosen(Message):
    sessions: list[str]


class HomeChosen(Message):
    pass
