"""`study bonuses`: a line of ID,AMOUNT for each person, as Prolific's bulk bonus form takes them."""

import csv
import sys
from argparse import Namespace
from decimal import Decimal

from squid_tui.cli.dispatch import complain
from squid_tui.cli.study.startup import existing_store
from squid_tui.exports.writers import looks_like_formula
from squid_tui.study.loading import read_file
from squid_tui.study.pay import money
from squid_tui.study.records import Records
from squid_tui.study.state import Participant
from squid_tui.study.texts import counted


def _amount(participant: Participant) -> Decimal | None:
    """Prolific pays the base itself, and only for a completed submission."""
    if participant.paid_outcome == "completed":
        return (participant.bonus or 0) + participant.waiting_pay
    return participant.owed


def bonuses(args: Namespace) -> int:
    name = read_file(args.file).study.name
    with existing_store(args) as store, store.reading() as db:
        records = Records(db)
        pay = records.current(name)[1].file.pay
        people = [each for each in records.participants(name) if each.is_pilot == args.pilot]
        ids = {each.participant: each.recruiter_id for each in records.recruits(study=name)}
    owed = {each.pseudonym: amount for each in people if (amount := _amount(each))}
    # One line that is not Prolific's would spoil the list there.
    is_for_prolific = any(ids[each.pseudonym] for each in people)
    listed = {ids[who] or who: amount for who, amount in owed.items() if ids[who] or not is_for_prolific}
    csv.writer(sys.stdout, lineterminator="\n").writerows(
        (f"'{who}" if looks_like_formula(who) else who, f"{amount:.2f}") for who, amount in listed.items()
    )
    total = money(sum(listed.values(), Decimal(0)), pay)
    complain(f"{counted(len(listed), 'payment')}, {total} in all. The list includes any that you have made already.")
    if others := len(owed) - len(listed):
        complain(f"Left out: {others} who did not come through Prolific. `study status` shows their pay.")
    if unfinished := sum(bool(each.consent and not each.outcome) for each in people):
        complain(f"Left out: {unfinished} who began and have not finished.")
    return 0
