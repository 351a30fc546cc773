"""What the page says in place of the study's screen."""

from msgspec import Struct

from squid_tui.study import texts
from squid_tui.study.admission import Refused
from squid_tui.study.state import Participant

_SAVED = "The answers that you have sent are saved."


class Notice(Struct, frozen=True, omit_defaults=True):
    title: str
    text: str
    # The label of a button that connects again.
    button: str | None = None
    code: str | None = None
    return_url: str | None = None
    returns_now: bool = False


STARTING = Notice("One moment", "The study is starting.")
ELSEWHERE = Notice(
    "The study is open in another window", f"It runs in one window at a time. {_SAVED}", "Continue in this window"
)
CROWDED = Notice("The study is very busy", "Please try again in a few minutes. Your link will still work.", "Try again")
FULL = Notice("Sorry", str(Refused("full")), "Try again")


def waiting(ahead: int) -> Notice:
    place = {0: "You are next.", 1: "One person is ahead of you."}.get(ahead, f"{ahead} people are ahead of you.")
    return Notice(
        "Thank you for waiting",
        f"The study is busy at the moment. {place}\n\nPlease keep this page open: it will go on by itself.",
    )


def idle(minutes: float) -> Notice:
    span = f"{minutes:g} minute{'s' * (minutes != 1)}"
    return Notice("The study is paused", f"Nothing was pressed for {span}. {_SAVED}", "Continue")


def trouble(contact: str, pseudonym: str | None) -> Notice:
    return Notice("Sorry", texts.trouble(contact, pseudonym), "Try again")


def parting(participant: Participant, *, returns_now: bool) -> Notice:
    text, url = texts.farewell(participant), participant.completion_url
    return Notice("Thank you", text, code=participant.code, return_url=url, returns_now=returns_now)


def refusal(refused: Refused, contact: str) -> Notice:
    if refused.participant:
        return parting(refused.participant, returns_now=False)
    if refused.reason == "full":
        return FULL
    return Notice("This link does not open the study", f"{refused}\n\nIf you need help, contact {contact}.")
