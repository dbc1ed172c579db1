import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.analysis.stability import node_agreement, stability
from harness.core.partition import Cover, Partition
from tests.graphs import two_triangles

covers = st.lists(st.sets(st.integers(0, 6)), max_size=5).map(
    lambda sets: Cover.from_groups(sets, 7).simplest()
)


@given(covers, covers)
def test_node_agreement_equals_its_definition(answer, other):
    expected = []
    for node in range(7):
        own, theirs = ([group for group in each.communities if node in group] for each in (answer, other))
        best = [max((len(a & b) / len(a | b) for b in theirs), default=0) for a in own]
        expected.append(np.mean(best) if own else float(not theirs))
    assert node_agreement(answer, other) == pytest.approx(expected)


def test_the_node_that_wanders_is_the_least_stable():
    usual, moved = Partition.from_labels([0, 0, 0, 1, 1, 1]), Partition.from_labels([0, 0, 1, 1, 1, 1])
    found = stability(two_triangles(), [usual, moved, usual], 0)
    assert found.nodes == pytest.approx([5 / 6, 5 / 6, 7 / 12, 7 / 8, 7 / 8, 7 / 8])
    assert found.n_distinct == 2
    assert found.between == pytest.approx([np.log(2), 0, np.log(2)])
