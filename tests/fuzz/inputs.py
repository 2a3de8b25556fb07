"""Input that is nearly right gets further than noise does."""

from itertools import pairwise

from hypothesis import strategies as st

ODD_NUMBERS = [0, -1, 2**31, 2**63, 2**64, -(2**64), 10**30, 10**400, 0.5, 1e308, -1e308, 5e-324]
ODD_TEXTS = ["", " ", "null", "nan", "inf", "any", "{0}", "%s", "../x", "a/b", "ß", "İ", "²", "\u0301", "\0", "é" * 300]

texts = st.sampled_from(ODD_TEXTS) | st.text(max_size=12)
cuts = st.lists(st.integers(0, 2**16), max_size=4)

_edit = st.tuples(st.integers(0, 2**20), st.sampled_from([0, 1, 1, 2, 30]), st.binary(max_size=3))
edits = st.lists(_edit, min_size=1, max_size=3)
"""Up to three spans of bytes to replace, remove or add."""


def damaged(originals):
    return st.builds(edited, originals, edits)


def rarely_damaged(originals):
    return st.builds(edited, originals, st.just(()) | st.just([]) | edits)


def edited(data, edits):
    for position, removed, added in edits:
        at = position % (len(data) + 1)
        data = data[:at] + added + data[at + removed :]
    return data


def in_pieces(data, positions):
    ends = sorted({0, len(data), *(position % (len(data) + 1) for position in positions)})
    return [data[start:end] for start, end in pairwise(ends)]
