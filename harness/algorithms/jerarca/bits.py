"""Sets of up to 64 items, each held in one word."""

import numpy as np

from harness.core.jit import kernel

_EVERY_BYTE = np.uint64(0x0101010101010101)
_TOP_OF_EVERY_BYTE = np.uint64(0x8080808080808080)
# Entry [byte, rank] is the place of that byte's set bit of that rank.
_PLACE_IN_BYTE = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.uint8)


@kernel(inline=True)
def bit(place: int) -> np.uint64:
    """The word that holds only `place` modulo 64."""
    return np.uint64(1) << (np.uint64(place) & np.uint64(63))


@kernel(inline=True)
def _bits_per_byte(word: np.uint64) -> np.uint64:
    twos = word - (word >> np.uint64(1) & np.uint64(0x5555555555555555))
    fours = (twos & np.uint64(0x3333333333333333)) + (twos >> np.uint64(2) & np.uint64(0x3333333333333333))
    return (fours + (fours >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)


@kernel(inline=True)
def count_bits(word: np.uint64) -> np.int64:
    """LLVM knows this formula, and puts one instruction in its place where the processor has one."""
    return np.int64(_bits_per_byte(word) * _EVERY_BYTE >> np.uint64(56))


@kernel(inline=True)
def nth_bit(word: np.uint64, rank: int) -> np.uint64:
    """The place of the set bit that has `rank` set bits below it, found without a branch."""
    running = _bits_per_byte(word) * _EVERY_BYTE
    bytes_below = ((np.uint64(rank) * _EVERY_BYTE | _TOP_OF_EVERY_BYTE) - running) & _TOP_OF_EVERY_BYTE
    shift = np.uint64(8 * count_bits(bytes_below))
    skipped = running << np.uint64(8) >> shift & np.uint64(255)
    return shift + _PLACE_IN_BYTE[word >> shift & np.uint64(255), np.uint64(rank) - skipped]
