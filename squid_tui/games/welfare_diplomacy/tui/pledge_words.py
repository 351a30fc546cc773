"""Pledges and breaches in words, for the terminal."""

from itertools import zip_longest
from textwrap import wrap

from rich.text import Text

from engine.text import one_line
from squid_tui.games.welfare_diplomacy.pledge_drafts import PledgeDrafts
from squid_tui.games.welfare_diplomacy.tui.scenes import power_name
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL
from welfare_diplomacy.events import GLOBAL, Pledge, PledgeJudged
from welfare_diplomacy.view import phase_title, terms_in_words

# With the gap between them, they fit beside a replay's map.
_PLEDGE_WIDTH, _DEED_WIDTH = 16, 14


def addressee(recipient: str) -> str:
    return "everyone" if recipient == GLOBAL else recipient.title()


def pledge_line(pledge: Pledge) -> Text:
    return Text.assemble(
        power_name(pledge.sender), (f" to {addressee(pledge.recipient)}: ", MUTED), f"I will {terms_in_words(pledge)}"
    )


def breach_lines(phase: str, pledge: Pledge, deed: str) -> Text:
    """The pledge, and under it what was done."""
    return Text.assemble(
        power_name(pledge.sender),
        (f" broke its pledge to {addressee(pledge.recipient)} in {phase_title(phase)}\n", f"bold {PINK}"),
        ("Pledge: ", MUTED),
        terms_in_words(pledge),
        ("\nInstead: ", MUTED),
        deed,
    )


def breach_sentence(judged: PledgeJudged, *, tells_lie: bool) -> str:
    pledge = judged.pledge
    lie = ", which was a lie when it was made" * (judged.lie and tells_lie)
    return f"{pledge.sender.title()} breaks its pledge to {addressee(pledge.recipient)}{lie}."


def breach_columns(judged: PledgeJudged) -> Text:
    """The pledge, and beside it what was done, an order to a line."""
    pledged = wrap(terms_in_words(judged.pledge), _PLEDGE_WIDTH)
    orders = (judged.deed or "").split(", ")
    done = [line for order in orders for line in wrap(order, _DEED_WIDTH, subsequent_indent=" ")]
    rows = (
        Text.assemble(f"{left:<{_PLEDGE_WIDTH}}   ", (right, PINK))
        for left, right in zip_longest(pledged, done, fillvalue="")
    )
    return Text("\n").join([Text(f"{'Pledge':<{_PLEDGE_WIDTH}}   Instead", MUTED), *rows])


def ledger_text(drafts: PledgeDrafts) -> Text:
    """All that the view says of pledges, after those that are yet to be sent."""
    seen, power = drafts.view.pledges, drafts.view.power

    def listed(pledges: tuple[Pledge, ...]) -> list[Text]:
        own_first = sorted(pledges, key=lambda each: power not in (each.sender, each.recipient))
        return list(map(pledge_line, own_first))

    unsent = [*map(pledge_line, drafts.pledges), *(Text("Release ") + pledge_line(each) for each in drafts.releases)]
    groups = (
        ("To go with your orders", TEAL, unsent),
        ("Not accepted", PINK, [Text(one_line(f"{each.text}. {each.reason}")) for each in seen.refused]),
        ("Broken", PINK, [breach_lines(each.phase, each.pledge, each.deed) for each in reversed(seen.breaches)]),
        ("In force", GOLD, listed(seen.in_force) or [Text("None.", MUTED)]),
        ("Released lately", GOLD, listed(seen.released)),
        ("Ran out last phase", GOLD, listed(seen.lapsed)),
    )
    return Text("\n").join(
        line for title, colour, lines in groups if lines for line in (Text(title, f"bold reverse {colour}"), *lines)
    )
