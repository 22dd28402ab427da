"""Intervals for proportions, weighted or not."""

from dataclasses import dataclass
from math import inf, sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


def wilson(share: float, size: float) -> Interval:
    """The 95% Wilson interval. `size` may be an effective size, and so fractional."""
    if size <= 0:
        return 0.0, 1.0
    # Nothing is divided by the size alone, which very unequal weights can bring close to zero.
    centre = (share * size + Z * Z / 2) / (size + Z * Z)
    half = Z * sqrt(size * share * (1 - share) + Z * Z / 4) / (size + Z * Z)
    return (0.0 if share <= 0 else centre - half), (1.0 if share >= 1 else centre + half)


@dataclass(frozen=True)
class Proportion:
    """A share, and how many independent, equally weighted conversations would tell as much about it."""

    value: float
    size: float

    @property
    def interval(self) -> Interval:
        return wilson(self.value, self.size)


@dataclass(frozen=True)
class Variance:
    """An estimate's variance, as measured with so many degrees of freedom. One unit gives an infinite one."""

    variance: float
    freedom: float

    def margin(self, alpha: float = 0.05) -> float:
        """By Student's t."""
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 1 - alpha / 2)) * sqrt(self.variance)

    @property
    def widened(self) -> float:
        """The variance that gives the same 95% margin by the normal curve."""
        return (self.margin() / Z) ** 2

    def size(self, share: float, least: float, most: float) -> float:
        """The effective size of a weighted or clustered share, after Korn and Graubard.

        It never exceeds `most`, the size that the weights alone allow. Where the units all agree, so that
        there is no scatter to measure, `least` stands in: one observation for each unit.
        """
        return least if self.variance < 1e-15 else min(share * (1 - share) / self.widened, most)


def linearised(squares: float, units: int) -> Variance:
    """From the sum of independent units' squared residuals."""
    return Variance(squares * units / (units - 1), units - 1) if units > 1 else Variance(inf, 1.0)
