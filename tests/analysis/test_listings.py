"""An amended listing reads as the plain list would."""

from hypothesis import given, settings
from hypothesis import strategies as st
from mkdocs_harness.analysis.security.listings import Listing

KEYS = st.integers(0, 40)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.sets(KEYS), st.dictionaries(KEYS, st.sampled_from([None, "new"]), max_size=5), st.slices(40)
)
def test_it_has_the_same_items_length_and_slices(absent, changes, part):
    usual = {key: f"item {key}" for key in range(41) if key not in absent}
    expected = tuple(item for _, item in sorted((usual | changes).items()) if item)
    found = Listing(usual).amended(changes)
    assert tuple(found) == expected
    assert len(found) == len(expected)
    assert found[part] == expected[part]
    assert [found[at] for at in range(-len(found), len(found))] == [*expected, *expected]
