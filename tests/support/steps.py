"""What a computation costs, without a clock."""

import sys

from hypothesis import strategies as st


def calls_in(function, *arguments):
    """The result, and how many functions it called, built-in ones too."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event in ("call", "c_call")

    sys.setprofile(count)
    try:
        return function(*arguments), calls
    finally:
        sys.setprofile(None)


def repetitions(pieces):
    """A strategy for functions from a length to a text of about that length, in which two parts repeat."""
    once, repeated = (st.lists(st.sampled_from(pieces), min_size=least, max_size=3).map("".join) for least in (0, 1))

    def grow(start, first, middle, second):
        return lambda length: start + first * (times := length // len(first + second)) + middle + second * times

    return st.builds(grow, once, repeated, once, once)
