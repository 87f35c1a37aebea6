import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from lfdr_lib.stats import special

pytestmark = pytest.mark.usefixtures("either_backend")


def test_log_normal_cdf_matches_mpmath():
    z = [-300, -40, -35.01, -34.99, -5, 0, 0.3, 6]
    with mp.workdps(50):
        exact = [float(mp.log(mp.ncdf(x))) for x in z]
    assert_allclose(special.log_normal_cdf(z), exact, rtol=1e-13)


@pytest.mark.parametrize("df", [0.5, 1, 2.5, 5, 36, 199, 201, 5000, 1e5])
def test_log_t_cdf_matches_mpmath(df):
    t = np.array([1e-3, 0.7, 1.99, 2.01, 3, 10, 45, 300])

    def log_tail(x):
        n = mp.mpf(df)
        log_kernel = lambda u: -(n + 1) / 2 * mp.log1p(u * u / n)  # noqa: E731
        peak = mp.gamma((n + 1) / 2) / mp.gamma(n / 2) / mp.sqrt(n * mp.pi)
        # Substituting u = x exp(v) tames the polynomial tail.
        area = mp.quad(
            lambda v: x * mp.exp(v + log_kernel(x * mp.exp(v)) - log_kernel(x)),
            [0, 1e-4, 1e-3, 0.01, 0.1, 1, 4, 7, 10, 30, 100],
        )
        return float(mp.log(peak * area) + log_kernel(x))

    with mp.workdps(20):
        exact = [log_tail(mp.mpf(x)) for x in t]
    assert_allclose(special.log_t_cdf(-t, df), exact, atol=1e-10, rtol=0)
    assert_allclose(np.exp(special.log_t_cdf(t, df)), stats.t.cdf(t, df), rtol=1e-10)


def test_normal_quantile_matches_scipy():
    p = [0, 1e-300, 0.025, 0.5, 0.9, 1, np.nan]
    assert_allclose(special.normal_quantile(p), stats.norm.ppf(p), rtol=1e-13)


def test_infinite_and_missing_values():
    ends, expected = [-np.inf, np.inf, np.nan], [-np.inf, 0, np.nan]
    assert_array_equal(special.log_normal_cdf(ends), expected)
    assert_array_equal(special.log_t_cdf(ends, 5), expected)
    assert special.log_t_cdf(0, 5) == pytest.approx(np.log(0.5))


def test_log_t_cdf_takes_a_different_df_for_each_value():
    rng = np.random.default_rng(2)
    t, df = 3 * rng.standard_normal(200), rng.uniform(1, 80, 200)
    assert_allclose(special.log_t_cdf(t, df), stats.t.logcdf(t, df), atol=1e-10)
