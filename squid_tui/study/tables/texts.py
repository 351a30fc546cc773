"""What a study tells its people about playing each other, before they do."""

from squid_tui.sessions.languages import translations
from squid_tui.study.definition import FOLDER
from squid_tui.study.file import StudyFile
from squid_tui.study.pay import money


def consent_paragraph(file: StudyFile) -> str:
    """What `${table}` stands for in the consent text."""
    if not file.table:
        return ""
    _ = translations(file.study.language, FOLDER).gettext
    return _(
        "You will play with other participants, and perhaps with computer programs or language models. They can read "
        "any message that you send in the game. If you have your data erased, your identity and everything that you "
        "typed are removed. Your moves stay as an unnamed player's, because they are part of the others' game."
    )


def others_are(file: StudyFile) -> str:
    """What `${others_are}` stands for in the consent text."""
    _ = translations(file.study.language, FOLDER).gettext
    if file.table:
        return _("Computer programs take any places that participants do not.")
    return _("The other players are computer programs.")


def overview(file: StudyFile) -> str:
    table, _ = file.table, translations(file.study.language, FOLDER).gettext
    assert table
    facts = {
        "people": table.people,
        "minutes": f"{table.wait_minutes:g}",
        "seconds": f"{table.answer_seconds:g}",
        "rate": money(table.waiting_pay, file.pay),
        "pay": money(file.pay.withdrawal, file.pay),
    }
    waiting = [
        _("Before a game you wait in a lobby until %(people)s people are there, for at most %(minutes)s min."),
        _("If too few come, computer programs take the empty places.")
        if table.short == "fill"
        else _("If too few come, the study ends, and you are paid %(pay)s."),
        *[_("You then also keep the bonus of any game that you have finished.")]
        * (table.short == "release" and bool(file.pay.per_point)),
        *[_("Waiting pays %(rate)s a minute.")] * bool(table.waiting_pay),
    ]
    deadline = _(
        "You have %(seconds)s seconds for each answer, so that nobody is kept waiting. If you miss one that the game "
        "needs, a computer program stands in for you. The turns that it plays earn you no bonus."
    )
    place = _("Your place in the game is drawn when it starts. It may differ from any that the instructions name.")
    return "\n\n".join([" ".join(waiting), *[deadline] * bool(table.answer_seconds), place]) % facts
