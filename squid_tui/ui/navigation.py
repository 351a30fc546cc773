"""What a screen tells the app when the user wants to be somewhere else."""

from dataclasses import dataclass

from textual.message import Message

from squid_tui.sessions import Plan


@dataclass
class PlanChosen(Message):
    plan: Plan


@dataclass
class SessionChosen(Message):
    session: str


class HomeChosen(Message):
    pass
