"""Who counts, and what a paper's methods section says of a study's participants."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from engine.errors import listing
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry, Measure, absent, measure, noted, null
from squid_tui.reports.players import CENSORED, ERASED
from squid_tui.reports.quality import count
from squid_tui.reports.tables.dataset import Array, Dataset, Rows
from squid_tui.reports.tables.sessions import Session

EVERYONE, UNASSIGNED = "(all)", "(no condition)"
_BOTH_MEDIA = "This is the length of the whole study, and pools people in the terminal with people in a browser."
_STATUSES = ("completed", "withdrawn", "screened_out", "abandoned", "active", "declined", "released")


def _retried(sessions: Sequence[Session]) -> set[str]:
    """All that an undiscarded retry stands for, also by way of retries that were discarded."""
    parents, found = {each.session: each.retry_of for each in sessions}, set()
    for session in sessions:
        parent = None if session.discarded else session.retry_of
        while parent and parent not in found:
            found.add(parent)
            parent = parents.get(parent)
    return found


def counted(data: Dataset, *, use_retries: bool = False) -> tuple[list[Session], list[str]]:
    """The sessions that the measures use, and a sentence on each kind that they do not."""
    people = data.participants
    excluded = set(people["participant"][people["excluded"] == 1])
    withdrawn = set(people["participant"][people["status"] == "withdrawn"])
    withdrawn |= {each.participant for each in data.sessions if each.participant and each.status == "withdrawn"}
    retried = _retried(data.sessions)

    def why_not(session: Session) -> str | None:
        if session.discarded:
            return f"discarded ({session.discarded})"
        if use_retries and session.session in retried:
            return "that failed and were played again"
        if session.retry_of and not use_retries:
            return "that play a failed one again (--use-retries counts these instead)"
        if session.purpose != "data":
            return f"marked `{session.purpose}`"
        if session.is_erased:
            return "of people who were erased"
        if session.participant in withdrawn or session.status == "withdrawn":
            return "of people who withdrew"
        return "of excluded participants" if session.participant in excluded else None

    reasons = grouped(data.sessions, why_not)
    sessions = reasons.pop(None, [])
    left_out = [f"{len(reasons[reason]):,} {reason}" for reason in sorted(reasons, key=str)]
    notes = [f"Sessions left out of every measure: {listing(left_out, 'and')}."] if left_out else []
    if unlisted := {each.participant for each in sessions} - {None, *people["participant"]}:
        notes.append(
            f"No `participants` table lists {len(unlisted):,} of the participants, so none of them could be excluded."
        )
    lost = Counter(why for each in sessions for why in each.lost_chairs.values())
    if erased := lost[ERASED]:
        notes.append(f"Players at live tables who were erased: {erased:,}. They count in no measure of the player.")
    if censored := lost[CENSORED]:
        notes.append(
            f"Players at live tables for whom a stand-in answered: {censored:,}. Their own measures end before the "
            "turn in which it first did, and their scores are missing."
        )
    incomplete = set(people["participant"][people["status"] != "completed"])
    if partway := {each.participant for each in sessions} & incomplete:
        notes.append(f"The measures include the games so far of {len(partway):,} who have not completed their study.")
    return sessions, notes


def _median(values: Array, column: str, **more: str) -> Measure:
    """With the quartiles: these describe the people who came, and estimate nothing."""
    has_rows, values = len(values), values[np.isfinite(values)]
    if not len(values):
        return null(absent("participants", column) if has_rows else "Nobody has completed.")
    quartiles = np.quantile(values, (0.25, 0.75)).round(6).tolist()
    return measure(np.median(values), n=len(values), quartiles=quartiles, **more)


def _equal_fingerprints(people: Rows, sessions: Sequence[Session]) -> Measure:
    """How many of the games that these people were given every model has finished too."""
    given = {each for fingerprints in people["fingerprints"] for each in fingerprints or ()}
    game = people["game"][0]
    models = grouped(
        (each for each in sessions if each.player_kind == "model" and each.is_finished and each.game == game),
        lambda each: each.label,
    )
    if not given or not models:
        return null("No model has finished this game." if given else "They were given no game.")
    met = {name: given & {each.fingerprint for each in members} for name, members in models.items()}
    short = [f"{name} met {len(found)} of {len(given)}" for name, found in met.items() if found != given]
    note = {"note": f"Not every model met the people's fingerprints: {listing(short, 'and')}."} if short else {}
    by_model = {name: len(found) for name, found in met.items()}
    return measure(len(given.intersection(*met.values())), n=len(given), models=by_model, **note)


def _measures(people: Rows, sessions: Sequence[Session], erased: int) -> dict[str, Measure]:
    done = people.where(people["status"] == "completed")
    currency = " or ".join(people.distinct("currency"))
    with np.errstate(all="ignore"):
        money = {
            "pay": _median(done["pay"], "pay", unit=currency),
            "pay_an_hour": _median(done["pay"] / done["seconds"] * 3600, "pay", unit=currency),
            "pay_in_all": measure(np.nansum(people["pay"]), n=np.isfinite(people["pay"]).sum(), unit=currency),
        }
    if len(people.distinct("currency")) > 1 or not people.has("pay"):
        reason = f"They were paid in {currency}, which are not added." if people.has("pay") else "Nobody is owed pay."
        money = dict.fromkeys(money, null(reason))
    analysed = {who for each in sessions for who in (each.participant, *each.people)}
    is_out = people["excluded"] == 1
    reasons = Counter(each or "no reason given" for each in people["excluded_because"][is_out])
    flags = [bool(each) for each in people["flags"] if each is not None]
    return {
        "recruited": measure(len(people) + erased, n=len(people) + erased, erased=erased),
        **{status: count(people["status"] == status, "") for status in _STATUSES},
        "excluded": count(is_out, "") | {"reasons": dict(sorted(reasons.items()))},
        "analysed": count([each in analysed for each in people["participant"]], ""),
        "flagged": count(flags, absent("participants", "flags")),
        "minutes": noted(
            _median(done["seconds"] / 60, "seconds"), _BOTH_MEDIA if len(done.distinct("medium")) > 1 else None
        ),
        **money,
        "equal_fingerprints": _equal_fingerprints(people, sessions),
    }


def study_entries(data: Dataset, sessions: Sequence[Session]) -> Iterator[Entry]:
    """For each study as a whole, and for each of its conditions. Pilots count nowhere."""
    everyone = data.participants.where(data.participants["pilot"] == 0)
    for study in everyone.distinct("study"):
        people = everyone.where(everyone["study"] == study)
        # An entry takes its game and player from a session, and a study may have none yet.
        name = [Session("", study, 0, people["game"][0], player_kind="human")]
        erased = int(np.nan_to_num(people["erased_from_study"]).max())
        conditions = np.array([each or UNASSIGNED for each in people["condition"]], object)
        yield Entry("study", name, {}, _measures(people, sessions, erased), {"condition": EVERYONE})
        for each in sorted(set(conditions)):
            yield Entry(
                "study", name, {}, _measures(people.where(conditions == each), sessions, 0), {"condition": each}
            )
