"""Names for the kinds of array that the core passes around."""

import numpy as np

# Plain aliases, so that the project format can recognise an array field by its annotation.
Floats = np.ndarray
Ints = np.ndarray
Bools = np.ndarray
