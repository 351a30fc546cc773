import asyncio

from squid_tui.study.admission import Refused
from squid_tui.web.writer import Writer
from tests.support.studies import PROLIFIC, consenting, open_admission, write_study


async def test_a_write_that_fails_is_undone_and_those_beside_it_are_kept(store):
    admission, write = open_admission(store, write_study(participants=1, more=PROLIFIC)), Writer(store)
    consenting(admission)
    before, refused, after = await asyncio.gather(
        write(admission.issue_links, 1),
        write(admission.admit_prolific, "too late", "s1", "s"),
        write(admission.issue_links, 1),
        return_exceptions=True,
    )
    assert isinstance(refused, Refused) and refused.reason == "full"
    assert [each.pseudonym for each in admission.participants()[1:]] == [*before, *after]
