"""What a screen tells the app when the user wants to be somewhere else."""

from dataclasses import dataclass

from textual.message import Message

from squid_tui.sessions.plans import Plan
from squid_tui.tui.play.controller import Steps


@dataclass
class PlanChosen(Message):
    plan: Plan
    steps: Steps = "never"


@dataclass
class SessionChosen(Message):
    session: str


@dataclass
class ReplayChosen(Message):
    session: str


class HomeChosen(Message):
    pass
