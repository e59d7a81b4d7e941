"""How sure an accuracy is, and whether one method leads another. Derived in :doc:`/book/measuring`.

Photos of one person succeed or fail together, so the people are the sample, and every interval
speaks of other people like them. This module imports only NumPy.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05  # the chance that an interval misses, or that a test finds a lead where none is
Z = 1.959963984540054  # 95% of a standard normal lies within this of 0
# The weight of an imagined person who is always missed. In simulations, half a person keeps the
# coverage at 95% when such people are rare, and a quarter does not.
UNSEEN = 0.5
MAX_EXACT_PEOPLE = 2000  # beyond this the exact test takes seconds, and its null is near normal
RESAMPLES = 4000  # enough to put a bootstrap's ends within about 1% of its width


def wilson_interval(accuracy: float, n: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for an accuracy on `n` independent tests.

    Photos of one person are not independent: for those, use `accuracy_interval`.

    Examples
    --------
    >>> np.round(ff.wilson_interval(1.0, 200), 3)
    array([0.981, 1.   ])
    """
    centre = (accuracy + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * np.sqrt(accuracy * (1 - accuracy) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    low, high = np.clip([centre - half, centre + half], [0, accuracy], [accuracy, 1])
    return float(low), float(high)


def clopper_pearson_interval(accuracy: float, n: float) -> tuple[float, float]:
    """Return Clopper and Pearson's 95% interval for an accuracy on `n` independent tests.

    It holds every true accuracy under which a result this high, and one this low, each have a
    chance of at least 2.5%. Those chances are beta integrals, so `n` need not be whole.

    Examples
    --------
    >>> np.round(ff.clopper_pearson_interval(1.0, 20), 3)
    array([0.832, 1.   ])
    """
    right, wrong = accuracy * n, (1 - accuracy) * n
    low = _beta_quantile(ALPHA / 2, right, wrong + 1) if right > 0 else 0.0
    high = 1 - _beta_quantile(ALPHA / 2, wrong, right + 1) if wrong > 0 else 1.0
    return low, high


def effective_size(values: ArrayLike, people: ArrayLike, n_images: int | None = None) -> float:
    """Return how many independent tests would tell as much about the mean as these do.

    This is the effective sample size of Korn and Graubard (1998): the number of tests divided by
    the design effect. A few errors cannot show how errors cluster, so half an imagined person who
    is always missed joins both sums of squares. With no error, the result is the number of people.

    Parameters
    ----------
    values, people : array of shape (n,)
        The outcome of each test, such as 1 for right and 0 for wrong, and whose image it was.
    n_images : int, optional
        How many distinct images were tested, if some were tested more than once.

    Examples
    --------
    >>> ff.effective_size([True] * 200, np.arange(200) // 10)
    20.0
    """
    values, codes = _check_tests(values, people)
    n, counts = len(values), np.bincount(codes)
    m = float(n**2 / np.sum(counts**2))  # the number of people, less if a few have most tests
    df = max(m - 1, 1)
    residuals = values - values.mean()
    by_test = np.sum(residuals**2) + UNSEEN * (n / m)
    by_person = np.sum(np.bincount(codes, residuals) ** 2) * m / df + UNSEEN * (n / m) ** 2
    design_effect = by_person / by_test
    size = n / design_effect * (Z / _t_quantile(df)) ** 2  # few people estimate it poorly
    return float(min(max(size, m), n, n_images or n))


def accuracy_interval(
    correct: ArrayLike, people: ArrayLike, n_images: int | None = None
) -> tuple[float, float]:
    """Return a 95% interval for an accuracy: Clopper and Pearson's, at the `effective_size`.

    Parameters
    ----------
    correct, people : array of shape (n,)
        Whether each test was right, and whose image it was.
    n_images : int, optional
        How many distinct images were tested, if some were tested more than once.

    Examples
    --------
    >>> np.round(ff.accuracy_interval([True] * 200, np.arange(200) // 10), 3)
    array([0.832, 1.   ])
    """
    size = effective_size(correct, people, n_images)
    return clopper_pearson_interval(float(check_correct(correct).mean()), size)


def sign_flip_test(gains: ArrayLike, people: ArrayLike) -> float:
    """Return the two-sided p-value for two methods being equally good.

    If they are, each person's total gain is as likely to have the opposite sign. The p-value is
    the share of all choices of signs whose sum lies at least as far from 0 as the real one. It is
    exact unless the methods differ on more than 2,000 people.

    Parameters
    ----------
    gains, people : array of shape (n,)
        For each test, 1 if only the method was right, -1 if only the baseline was, and otherwise
        0; and whose image it was.

    Examples
    --------
    >>> ff.sign_flip_test([1, 1, 1, 1, 0], ["a", "b", "c", "d", "e"])
    0.125
    """
    gains, codes = _check_tests(gains, people)
    if not _are_gains(gains):
        raise ValueError("Expected gains of -1, 0 or 1: one method's `correct` less another's.")
    totals = np.bincount(codes, gains).astype(int)
    lead, sizes = abs(totals.sum()), np.sort(np.abs(totals[totals != 0]))
    if len(sizes) > MAX_EXACT_PEOPLE:
        return math.erfc(max(lead - 1, 0) / math.sqrt(2 * np.sum(sizes**2)))
    chances = np.ones(1)  # chances[s] is the chance that the totals given a plus sign add up to s
    for size in sizes:
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    signed_sums = 2 * np.arange(len(chances)) - sizes.sum()
    return min(float(chances[np.abs(signed_sums) >= lead].sum()), 1.0)


def paired_interval(gains: ArrayLike, people: ArrayLike) -> tuple[float, float]:
    """Return a 95% interval for the difference of two accuracies on the same tests.

    It is the interval of Bonett and Price (2012) at the `effective_size`, with a continuity
    correction. It excludes 0 exactly when `sign_flip_test`, whose arguments it takes, gives
    p < 0.05. So it shares that test's limit: two equally accurate methods are told apart more
    than 5% of the time if one always misses a few people and the other errs a little on everyone,
    since a small sample often holds none of those few.

    Examples
    --------
    >>> np.round(ff.paired_interval([1] * 4 + [0] * 196, np.arange(200) % 40), 3)
    array([-0.035,  0.074])
    """
    clear = sign_flip_test(gains, people) < ALPHA
    gains = np.asarray(gains, dtype=float)
    if gains.mean() < 0:
        low, high = paired_interval(-gains, people)
        return 0 - high, 0 - low
    n = effective_size(gains, people)
    # One imagined win and one imagined loss give a width even to methods that never differed.
    wins = (n * np.mean(gains > 0) + 1) / (n + 2)
    losses = (n * np.mean(gains < 0) + 1) / (n + 2)
    centre = wins - losses
    half = Z * np.sqrt((wins + losses - centre**2) / (n + 2)) + 0.5 / (n + 2)
    # The exact test decides on which side of 0 the interval ends. The least lead is one test.
    low = max(centre - half, 1 / len(gains)) if clear else min(centre - half, 0)
    return float(max(low, -1)), float(min(centre + half, 1))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Return p-values corrected by Holm's rule for having made several tests.

    Of k p-values, the smallest is multiplied by k, the next by k - 1, and so on, and none may
    fall below an earlier one. The chance that any false lead ends below 0.05 is at most 5%.

    Examples
    --------
    >>> ff.holm([0.01, 0.04, 0.03])
    array([0.03, 0.06, 0.06])
    """
    p = np.asarray(p_values, dtype=float)
    if p.ndim != 1 or not np.all((p >= 0) & (p <= 1)):
        raise ValueError("Expected a list of p-values, each from 0 to 1.")
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def bootstrap_interval(values: ArrayLike, people: ArrayLike) -> tuple[float, float]:
    """Return a 95% interval for the mean of `values`, by redrawing whole people.

    It suits measurements that vary from person to person, such as scores. A bootstrap is too
    narrow for rare events: use `accuracy_interval` for an accuracy, and `compare` for two methods.
    Numbers that are all -1, 0 or 1 may be the difference of two methods' `correct` columns, so
    for those the interval is widened to `paired_interval`, though not below 0 if all are 0 or 1.

    Examples
    --------
    >>> ff.bootstrap_interval([0.5, 0.5, 2.5, 2.5], ["a", "a", "b", "b"])
    (0.5, 2.5)
    """
    numbers, codes = _check_tests(values, people)
    sums, counts = np.bincount(codes, numbers), np.bincount(codes)
    rng, means = np.random.default_rng(0), []
    for _ in range(RESAMPLES // 100):  # in batches, to bound memory when people are many
        drawn = rng.integers(len(sums), size=(100, len(sums)))
        means.append(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1))
    low, high = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    if np.asarray(values).dtype != bool and _are_gains(numbers):
        paired_low, paired_high = paired_interval(numbers, codes)
        low, high = min(low, paired_low), max(high, paired_high)
        if numbers.min() >= 0 and numbers.any():  # these may just as well be an accuracy's
            low = max(low, 0)
    return float(low), float(high)


def check_correct(correct: ArrayLike) -> np.ndarray:
    """Return the outcomes of tests as floats, if they all lie from 0 (wrong) to 1 (right)."""
    correct = np.asarray(correct, dtype=float)
    if not np.all((correct >= 0) & (correct <= 1)):
        raise ValueError("Expected True or False for each test: whether its answer was right.")
    return correct


def _check_tests(values: ArrayLike, people: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the values as floats, and the people numbered from 0."""
    values, people = np.asarray(values, dtype=float), np.asarray(people)
    if values.ndim != 1 or values.size == 0 or values.shape != people.shape:
        raise ValueError(
            "Expected one outcome and one person for each test, and at least one test; "
            f"got shapes {values.shape} and {people.shape}."
        )
    if not np.isfinite(values).all():
        raise ValueError("Expected finite outcomes, got NaN or infinity.")
    return values, np.unique(people, return_inverse=True)[1]


def _are_gains(values: np.ndarray) -> bool:
    return bool(np.isin(values, [-1, 0, 1]).all())


def _t_quantile(df: float) -> float:
    """What `Z` is to the normal distribution, for Student's t with `df` degrees of freedom."""
    share = _beta_quantile(ALPHA, df / 2, 1 / 2)  # df / (df + t²) has this beta distribution
    return math.sqrt(df * (1 - share) / share)


@lru_cache(maxsize=1024)  # the rows of a table share their people, and often their counts
def _beta_quantile(q: float, a: float, b: float) -> float:
    """`scipy.stats.beta.ppf` to five decimals, by summing the density: browsers have no SciPy."""
    # The density of u = log(x / (1 - x)) is one smooth hump, which is all but 0 beyond `reach`.
    reach = 8 * math.sqrt(1 / a + 1 / b) + 16 / min(a, b)
    u = math.log(a / b) + np.linspace(-reach, reach, 6001)
    log_density = a * u - (a + b) * np.logaddexp(0, u)
    density = np.exp(log_density - log_density.max())
    below = (np.cumsum(density) - density / 2) / density.sum()
    return float(np.exp(-np.logaddexp(0, -np.interp(q, below, u))))
