"""Intervals of a share, and whether spot checks show that the model misses its precision target."""

from datetime import timedelta

# Only documents of this age count, so that a good past does not hide a bad present.
WINDOW = timedelta(days=30)
FEWEST_WRONG = 3
# Nine chances in ten that the precision really is below the target.
Z = 1.28


def wilson_interval(count: float, total: int, z: float = 1.96) -> tuple[float, float]:
    """The confidence interval of a share, which also holds for few observations."""
    if not total:
        return 0, 1
    centre, spread = count + z * z / 2, z * (count * (total - count) / total + z * z / 4) ** 0.5
    return max(0, (centre - spread) / (total + z * z)), min(1, (centre + spread) / (total + z * z))


def is_below_target(right: int, checked: int, target: float) -> bool:
    return checked - right >= FEWEST_WRONG and wilson_interval(right, checked, Z)[1] < target
