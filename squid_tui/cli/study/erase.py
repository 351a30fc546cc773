"""`study erase`: removes one person's data, from the bytes of the store's files too."""

from argparse import Namespace

from engine.errors import Interruption, UsageError, quoted
from engine.store import erasure
from engine.text import one_line, storable
from squid_tui.cli import arguments
from squid_tui.cli.study.startup import existing_store
from squid_tui.study.pay import money
from squid_tui.study.records import Records
from squid_tui.study.tables.erasure import without_person
from squid_tui.study.texts import counted


def erase(args: Namespace) -> int:
    path, wanted = arguments.store_path(args), storable(args.participant)
    with existing_store(args) as store, store.reading() as db:
        records = Records(db)
        recruits = records.recruits(recruiter_id=wanted) or records.recruits(participant=wanted.strip().lower())
        people = [records.participant(each.participant) for each in recruits]
    for each in people:
        sessions, kept, lost = erasure.erase(path, each.pseudonym, without_person)
        print(f"Erased {each.pseudonym} of {each.study.name}, with {counted(sessions, 'session')}, forks included.")
        if kept:
            print(
                f"At {counted(len(kept), 'table')} their moves stay, as an unnamed player's. Their words are gone, "
                "and so are the quotations that could be found. A paraphrase or a short name may stay, so look with "
                f"`squid-tui list --search`: {', '.join(kept)}."
            )
        if lost:
            print(f"Deleted whole, since their game cannot be played again without those words: {', '.join(lost)}.")
        if each.owed:
            print(f"Their pay was {one_line(money(each.owed, each.study.file.pay))}; no list will show it again.")
    # Also when nobody was found, since that is how an erasure that was cut short gets finished.
    if not erasure.scrub(path):
        raise Interruption(
            f"Another program is reading {path}, so erased text may still be in its files. Close that program, "
            "and run this command again."
        )
    if not people:
        raise UsageError(
            f"{path} holds nothing of {quoted(wanted)}. Give a whole pseudonym from `study status`, or a Prolific id."
        )
    if any(each.entrance == "prolific" for each in people):
        print("With their id gone, they would be admitted again as someone new. Block them at Prolific.")
    print("Exports, reports and copies of the store that you made earlier still hold their data.")
    return 0
