import math

import numpy as np

from ..calls import c_call, jax_call, numba_call
from ..work import Work


def inputs(small):
    rng = np.random.default_rng(4)
    n = 201 if small else 1 << 20
    return rng.uniform(50, 150, n), rng.uniform(50, 150, n), rng.uniform(0.25, 5, n), 0.02, 0.3


def prices(xp, erf, spot, strike, years, rate, volatility):
    def cdf(x):
        return 0.5 + 0.5 * erf(x * math.sqrt(0.5))

    spread = volatility * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + 0.5 * volatility**2) * years) / spread
    discounted = strike * xp.exp(-rate * years)
    call = spot * cdf(d1) - discounted * cdf(d1 - spread)
    return call, call - spot + discounted


def reference(*args):
    from scipy.special import erf

    return prices(np, erf, *args)


def work(spot, *_):
    return Work(read=3 * spot.nbytes, written=2 * spot.nbytes, f64_flops=25 * len(spot))


def with_numba(spot, *rest):
    from numba import njit, prange

    @njit(fastmath=True)
    def cdf(x):
        return 0.5 + 0.5 * math.erf(x * math.sqrt(0.5))

    @njit(parallel=True, fastmath=True)
    def black_scholes(spot, strike, years, rate, volatility, call, put):
        for i in prange(len(spot)):
            spread = volatility * math.sqrt(years[i])
            d1 = (math.log(spot[i] / strike[i]) + (rate + 0.5 * volatility**2) * years[i]) / spread
            discounted = strike[i] * math.exp(-rate * years[i])
            call[i] = spot[i] * cdf(d1) - discounted * cdf(d1 - spread)
            put[i] = call[i] - spot[i] + discounted

    return numba_call(black_scholes, spot, *rest, out=(np.empty_like(spot), np.empty_like(spot)))


def with_jax(*args):
    import jax

    return jax_call(lambda *args: prices(jax.numpy, jax.lax.erf, *args), *args, x64=True)


def with_c(lib, spot, *rest):
    return c_call(lib.black_scholes, len(spot), spot, *rest, out=(np.empty_like(spot), np.empty_like(spot)))
