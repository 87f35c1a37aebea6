"""The model and the axes that the book returns to."""

import math
from functools import cache

import numpy as np

from ..stats.arguments import Floats
from ..stats.decisions import CUTOFF as CUTOFF
from ..stats.distributions import Normal
from ..stats.model import TwoGroupModel
from ..stats.qq import quantiles
from ..stats.special import logit
from .drawing import Axis

RUNNING_EXAMPLE = TwoGroupModel(pi0=0.8, null=Normal(0, 1), alternative=Normal(2, 1))
TAILS = {"normal": math.inf} | {f"t, {n} df": n for n in (100, 50, 30, 20, 15, 10, 8, 6, 5, 4, 3)}

# A little room at each end keeps a curve at 0 or 1 clear of the frame.
LFDR_AXIS = Axis("lfdr", -0.03, 1.03, ticks={0: "0", 0.2: "0.2", 0.5: "0.5", 1: "1"})


@cache
def typical_study(tests: int) -> Floats:
    """Evenly spaced quantiles of the running example: a study with no sampling noise."""
    return quantiles(RUNNING_EXAMPLE.marginal, logit((np.arange(tests) + 0.5) / tests))
