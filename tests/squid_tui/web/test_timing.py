import pytest
from multidict import MultiDict

from engine.records import Effort
from squid_tui.web.timing import AskTimer

COUNTS = {"pasted_chars": 7, "blurs": 1}


def measured(seconds, first_key="1.5"):
    return {"_seconds": str(seconds), "_first_key_seconds": first_key, "_pasted_chars": "7", "_blurs": "1"}


@pytest.mark.parametrize(
    ("shown_at", "form", "effort"),
    [
        ([0], measured(29.2), Effort(seconds=29.2, first_key_seconds=1.5, **COUNTS)),
        ([0], measured(29.2, ""), Effort(seconds=29.2, **COUNTS)),
        # More than the server saw, far less, and a first key after the answer.
        ([0], measured(31), Effort(**COUNTS)),
        ([0], measured(5), Effort(**COUNTS)),
        ([0], measured(29, "29.5"), Effort(**COUNTS)),
        *[([0], measured(nonsense), Effort()) for nonsense in ("nan", "inf", -1, "soon")],
        # A reload carries the count on, and another window does not.
        ([0, 10], measured(29), Effort(seconds=29, first_key_seconds=1.5, **COUNTS)),
        ([0, 10], measured(19.8), Effort()),
        # Without scripts.
        ([0], {}, Effort(seconds=30)),
        ([0, 0.2], {}, Effort(seconds=30)),
        ([0, 10], {}, Effort()),
        # The page came from a server that has since been stopped.
        ([], measured(29), Effort()),
    ],
)
def test_the_pages_time_counts_only_where_the_servers_clock_bears_it_out(shown_at, form, effort):
    timer = AskTimer(spans_resume=False, clock=iter([*shown_at, 30]).__next__)
    for _ in shown_at:
        timer.shown()
    assert timer.effort(MultiDict(form)) == effort


def test_an_ask_that_spans_a_resume_has_no_time():
    timer = AskTimer(spans_resume=True)
    timer.shown()
    assert timer.effort(MultiDict()) == Effort()
