"""Names for the kinds of array that the core passes around."""

import numpy as np

type Floats = np.ndarray
type Ints = np.ndarray
type Bools = np.ndarray
