from hypothesis import given
from hypothesis import strategies as st

from escalations.reports.alikes import Alikes

stems = st.frozensets(st.sampled_from("abcdefg"), min_size=1)


@given(st.lists(stems), stems)
def test_it_finds_the_first_that_comparing_each_would(added, wanted):
    alikes = Alikes()
    for place, one in enumerate(added):
        alikes.add(one, place)
    compared = (place for place, one in enumerate(added) if len(one & wanted) * 2 >= len(one | wanted))
    assert alikes.first_like(wanted) == next(compared, None)
