"""Random numbers inside kernels: SplitMix64 (Steele, Lea & Flood 2014), whose state is one word.

A stream is a uint64 array of length 1. It is several times faster than a numpy Generator in compiled
code, and gives the same numbers on every platform and numpy version.
"""

import numpy as np

from harness.core.jit import kernel


def new_stream(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(0, 2**64, size=1, dtype=np.uint64)


@kernel(inline=True)
def random_word(stream: np.ndarray) -> np.uint64:
    word = stream[0] + np.uint64(0x9E3779B97F4A7C15)
    stream[0] = word
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel(inline=True)
def uniform(stream: np.ndarray) -> float:
    """A number in [0, 1)."""
    return np.int64(random_word(stream) >> np.uint64(11)) * 2.0**-53


@kernel(inline=True)
def below(stream: np.ndarray, bound: int) -> int:
    """An integer in 0..bound-1."""
    return int(uniform(stream) * bound)


@kernel
def shuffle(stream: np.ndarray, items: np.ndarray) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]
