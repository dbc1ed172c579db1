"""Digests and seeds that come from what a thing is, never from its position or label."""

import hashlib
import json
import pickle
from pathlib import PurePath
from typing import Any

import numpy as np

# Every library that we call takes a seed in 1..MAX_SEED; some refuse 0 or wrap larger ones.
MAX_SEED = 2**31 - 1


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    # The text of an object may be shortened or rounded, so that two different ones would share a key.
    return str(value) if isinstance(value, PurePath) else pickle.dumps(value, protocol=5).hex()


_to_json = json.JSONEncoder(sort_keys=True, default=_plain).encode


def digest(*parts: Any) -> str:
    """32 hex digits that identify the parts: arrays, bytes, or anything that JSON can hold."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hasher.update(f"{part.dtype.str}{part.shape}".encode())
            hasher.update(np.ascontiguousarray(part).data)
        else:
            data = part if isinstance(part, bytes) else _to_json(part).encode()
            hasher.update(b"%d:" % len(data))
            hasher.update(data)
    return hasher.hexdigest()[:32]


def derive_seed(*parts: Any) -> int:
    """A seed in 1..MAX_SEED for the thing that the parts describe."""
    return int(digest(*parts), 16) % MAX_SEED + 1


def library_seed(rng: np.random.Generator) -> int:
    """The seed to hand to another library, once per run.

    It is the very seed that `rng` was made from, so a row's seed reproduces its answer in that library.
    """
    source = rng.bit_generator.seed_seq
    if isinstance(source, np.random.SeedSequence) and not source.spawn_key:
        seed = source.entropy
        if isinstance(seed, int | np.integer) and 1 <= seed <= MAX_SEED:
            return int(seed)
    return int(rng.integers(1, MAX_SEED, endpoint=True))
