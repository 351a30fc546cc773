"""What the study itself tells a participant. It says nothing of a game that the game's brief does not."""

from engine.errors import listing
from engine.records import Ending
from squid_tui.study.definition import Study
from squid_tui.study.pay import bonus, money
from squid_tui.study.state import Participant

HELP = "During a game, press ? to see the keys and the rules again."
PRACTICE = "First, some practice, to get used to the screen. Nothing in it counts."
PRACTICE_OVER = "The practice is over. From here on, your points count."
FILLER = "Your score is final. A few practice rounds follow, so that the study takes everyone about as long."

_THANKS = {
    "completed": "You have completed the study. Thank you!",
    "withdrawn": "You have withdrawn from the study. Thank you for your time.",
    "screened_out": "The study ends here for you, as the check was not passed. Thank you for your time.",
    "declined": "You have chosen not to take part. Thank you for considering it.",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def overview(study: Study, *, has_check: bool) -> str:
    file, pay = study.file, study.file.pay
    stages = [
        "read the instructions",
        *["answer a short check on them"] * has_check,
        *["practise"] * bool(file.study.practice),
        f"play {counted(study.sessions, 'game')}",
        *[f"answer {counted(len(file.after), 'question')}"] * bool(file.after),
    ]
    paragraphs = [f"You will {listing(stages, 'and')}. Each answer is saved as you give it."]
    if file.study.fill_time:
        paragraphs.append(
            "The study takes about as long whatever you choose in a game: practice rounds at the end make up any "
            "difference."
        )
    if pay.base:
        extra = ", and any bonus that the instructions describe" if pay.per_point else ""
        paragraphs.append(f"Completing the study pays {money(pay.base, pay)}{extra}.")
    paragraphs.append("You may withdraw from the study at any time, without giving a reason: press Ctrl+X.")
    return "\n\n".join(paragraphs)


def check_failed(wrong: int, asked: int, tries_left: int) -> str:
    left = "one more try" if tries_left == 1 else f"{tries_left} more tries"
    were = "was" if wrong == 1 else "were"
    return f"{wrong} of your {counted(asked, 'answer')} {were} not right. Please read again; you have {left}."


def result(study: Study, ending: Ending) -> str:
    pay, score = study.file.pay, ending.score or 0
    earned = f" It earns a bonus of {money(bonus(pay, [score]), pay)}." if pay.per_point else ""
    how = {"died": "The game has ended by chance, as it could in any round.", "forfeited": "You chose to stop."}
    return f"{how.get(ending.status, 'The game is over.')} Your final score is {round(score, 2):.10g}.{earned}"


def withdrawal(participant: Participant) -> str:
    pay = participant.study.file.pay
    if not participant.consent:
        return "You will not take part in the study, and you cannot come back to it."
    if participant.outcome == "completed":
        paid = "You keep all that you have earned."
    else:
        paid = f"You will be paid {money(pay.withdrawal, pay)}, and no bonus." if pay.withdrawal else "It earns no pay."
    return (
        "Withdrawing ends your part in the whole study, for good. It is not a move in a game, and you need give no "
        f"reason. {paid}"
    )


def farewell(participant: Participant) -> str:
    assert participant.outcome
    pay, owed, extra = participant.study.file.pay, participant.owed, participant.bonus
    paragraphs = [_THANKS[participant.outcome]]
    if owed:
        paragraphs.append(f"Your pay is {money(owed, pay)}{f', with a bonus of {money(extra, pay)}' if extra else ''}.")
    if participant.consent:
        paragraphs.append(
            f"If you have a question, or want your data erased, contact {participant.study.contact} and quote "
            f"{participant.pseudonym}."
        )
    return "\n\n".join(paragraphs)


def trouble(contact: str, pseudonym: str | None) -> str:
    quoting = f", quoting {pseudonym}" if pseudonym else ""
    return (
        "Something has gone wrong, through no fault of yours. The answers that you have sent are saved.\n\n"
        f"Please try again. If that does not help, contact {contact}{quoting}."
    )
