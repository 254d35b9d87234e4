"""The transfer function of IEC 61966-2-1. Blender's colours are linear, and a drawing's are not."""

import numpy as np
from numpy.typing import NDArray


def encoded(light: NDArray[np.float32]) -> NDArray[np.float32]:
    """From linear light."""
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def linear(value: float) -> float:
    """To linear light."""
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)
