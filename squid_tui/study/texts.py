"""What the study itself tells a participant, in its language. It says nothing of a game that the brief does not."""

from engine.errors import listing
from engine.records import Ending
from squid_tui.study.definition import Study
from squid_tui.study.pay import bonus, money
from squid_tui.study.state import Participant
from squid_tui.study.steps import LeftTable


def counted(count: int, noun: str) -> str:
    """For the researcher, who is spoken to in English."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def overview(study: Study, *, has_check: bool) -> str:
    file, pay, _, ngettext = study.file, study.file.pay, study.gettext, study.translations.ngettext
    questions = ngettext("answer %(count)s question", "answer %(count)s questions", len(file.after))
    stages = [
        _("read the instructions"),
        *[_("answer a short check on them")] * has_check,
        *[_("practise")] * bool(file.study.practice),
        ngettext("play %(count)s game", "play %(count)s games", study.sessions) % {"count": study.sessions},
        *[questions % {"count": len(file.after)}] * bool(file.after),
    ]
    paragraphs = [
        _("You will %(stages)s. Each answer is saved as you give it.") % {"stages": listing(stages, _("and"))}
    ]
    if file.study.fill_time:
        paragraphs.append(
            _(
                "The study takes about as long whatever you choose in a game: practice rounds at the end make up any "
                "difference."
            )
        )
    if pay.base and pay.per_point:
        paid = _("Completing the study pays %(pay)s, and any bonus that the instructions describe.")
        paragraphs.append(paid % {"pay": money(pay.base, pay)})
    elif pay.base:
        paragraphs.append(_("Completing the study pays %(pay)s.") % {"pay": money(pay.base, pay)})
    paragraphs.append(
        _("You may withdraw from the study at any time, without giving a reason: choose Withdraw, or press Ctrl+X.")
    )
    return "\n\n".join(paragraphs)


def check_failed(study: Study, wrong: int, asked: int, tries_left: int) -> str:
    ngettext = study.translations.ngettext
    verdict = ngettext(
        "%(wrong)s of your %(asked)s answers was not right.",
        "%(wrong)s of your %(asked)s answers were not right.",
        wrong,
    )
    verdict = verdict if asked > 1 else study.gettext("Your answer was not right.")
    advice = ngettext(
        "Please read again; you have one more try.", "Please read again; you have %(left)s more tries.", tries_left
    )
    return f"{verdict} {advice}" % {"wrong": wrong, "asked": asked, "left": tries_left}


def _points(score: float | None) -> str:
    return f"{round(score or 0, 2):.10g}"


def result(study: Study, ending: Ending, left: LeftTable | None = None) -> str:
    """At a table, the score of `ending` is the part that earns a bonus."""
    pay, _ = study.file.pay, study.gettext
    if ending.score is None:
        return _("This game could not be finished, through no fault of yours. It has no score.")
    how = {"died": _("The game has ended by chance, as it could in any round."), "forfeited": _("You chose to stop.")}
    sentences = [
        how.get(ending.status, _("The game is over.")),
        _("Your final score is %(score)s.") % {"score": _points(left.score if left else ending.score)},
    ]
    if left and left.paid_score is not None:
        stood_in = _("A stand-in played some of your turns. Without those, the score that counts is %(score)s.")
        sentences.append(stood_in % {"score": _points(left.paid_score)})
    if pay.per_point:
        sentences.append(_("It earns a bonus of %(bonus)s.") % {"bonus": money(bonus(pay, [ending.score]), pay)})
    return " ".join(sentences)


def withdrawal(participant: Participant) -> str:
    pay, _ = participant.study.file.pay, participant.study.gettext
    if not participant.consent:
        return _("You will not take part in the study, and you cannot come back to it.")
    if participant.outcome == "completed":
        paid = _("You keep all that you have earned.")
    elif pay.withdrawal:
        paid = _("You will be paid %(pay)s, and no bonus.") % {"pay": money(pay.withdrawal, pay)}
    else:
        paid = _("It earns no pay.")
    meaning = _(
        "Withdrawing ends your part in the whole study, for good. It is not a move in a game, and you need give no "
        "reason."
    )
    if participant.outcome is None and (table := participant.study.file.table) and table.waiting_pay:
        paid += " " + _("Any time that you waited for other people is paid all the same.")
    return f"{meaning} {paid}"


def farewell(participant: Participant) -> str:
    assert participant.outcome
    study, owed, extra = participant.study, participant.owed, participant.bonus
    pay, _ = study.file.pay, study.gettext
    thanks = {
        "completed": _("You have completed the study. Thank you!"),
        "withdrawn": _("You have withdrawn from the study. Thank you for your time."),
        "screened_out": _("The study ends here for you, as the check was not passed. Thank you for your time."),
        "declined": _("You have chosen not to take part. Thank you for considering it."),
        "released": _("Too few people came for a game, so the study ends here. Thank you for waiting."),
    }
    paragraphs = [thanks[participant.outcome]]
    if owed:
        paid = _("Your pay is %(pay)s, with a bonus of %(bonus)s.") if extra else _("Your pay is %(pay)s.")
        paragraphs.append(paid % {"pay": money(owed, pay), "bonus": money(extra or 0, pay)})
    if participant.waiting_pay:
        paragraphs[-1] += " " + _("That includes %(pay)s for waiting.") % {"pay": money(participant.waiting_pay, pay)}
    if participant.entrance == "prolific":
        paragraphs.append(_prolific_advice(participant))
    if participant.consent:
        asking = _("If you have a question, or want your data erased, contact %(contact)s and quote %(pseudonym)s.")
        paragraphs.append(asking % {"contact": study.contact, "pseudonym": participant.pseudonym})
    return "\n\n".join(paragraphs)


def _prolific_advice(participant: Participant) -> str:
    _ = participant.study.gettext
    if participant.paid_outcome == "completed":
        return _("Go back to Prolific with the button below to complete your submission, or enter the code there.")
    advice = _("Please return your submission on Prolific. A returned submission does not count against you.")
    if participant.completion_url:
        advice += " " + _("The button below takes your code there, and Prolific then asks for the return.")
    return f"{advice} {_('Your pay will reach you there as a bonus payment.')}" if participant.owed else advice


def trouble(study: Study, pseudonym: str | None) -> str:
    _ = study.gettext
    apology = _("Something has gone wrong, through no fault of yours. The answers that you have sent are saved.")
    if pseudonym:
        advice = _("Please try again. If that does not help, contact %(contact)s, quoting %(pseudonym)s.")
    else:
        advice = _("Please try again. If that does not help, contact %(contact)s.")
    return f"{apology}\n\n" + advice % {"contact": study.contact, "pseudonym": pseudonym}
