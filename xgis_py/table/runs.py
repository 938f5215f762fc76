"""Runs of items, held as their lengths."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def count_off(counts: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each item of runs that are `counts` long, the number of its run and its place in that."""
    runs = np.arange(len(counts)).repeat(counts)
    return runs, np.arange(len(runs)) - (counts.cumsum() - counts)[runs]
