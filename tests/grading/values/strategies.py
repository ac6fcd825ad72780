"""Values of every sort that the decoder can produce."""

import math

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grading.values.types import AnyOf, Column, Opaque, Table

seeded = settings(derandomize=True, deadline=None)

# A few small values recur, so that two drawn values often have something in common.
scalars = st.one_of(
    st.sampled_from([0, 1, 2, 1.5, "a", "b", True, None]),
    st.integers(-(2**998), 2**998),
    st.floats(allow_nan=False) | st.just(math.nan),
    st.text(max_size=4) | st.just("\ud800\x00"),
)
labels = scalars | st.tuples(scalars, scalars)
shapes = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3)


def objects(items, shape):
    return np.fromiter(items, object, len(items)).reshape(shape)


def arrays_of(shape, items):
    size = int(np.prod(shape))
    return st.one_of(
        arrays.arrays(st.sampled_from([np.bool_, np.int64, np.float64]), shape),
        *(
            st.lists(each, min_size=size, max_size=size).map(lambda flat: objects(flat, shape))
            for each in (st.sampled_from("ab"), items)
        ),
    )


@st.composite
def frames(draw, items):
    rows = draw(st.integers(0, 3))
    index = draw(st.none() | st.lists(labels, min_size=rows, max_size=rows))
    column = arrays_of((rows,), items)
    if draw(st.booleans()):
        return Column(draw(column), index, draw(labels))
    return Table(draw(st.dictionaries(labels, column, max_size=3)), index)


def containers(items):
    return st.one_of(
        st.lists(items, max_size=3),
        st.lists(items, max_size=3).map(tuple),
        st.dictionaries(labels, items, max_size=3),
        shapes.flatmap(lambda shape: arrays_of(shape, items)),
        frames(items),
        st.lists(items, max_size=2).map(AnyOf),
    )


leaves = st.one_of(scalars, scalars, st.binary(max_size=3), st.just(Opaque("function")))
values = leaves | containers(leaves) | containers(leaves | containers(leaves))
