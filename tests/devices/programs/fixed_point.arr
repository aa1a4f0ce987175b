# Floats that are added into a large array, in fixed point.
export fn binned<T: f32 | f64>(inout sums: T[bins], at: i64[n], w: T[n]) -> (T[n], i64) {
    var twice = zeros(T[n])
    var count = 7
    parfor i in 0..n {
        sums[at[i]] += w[i]
        twice[i] += 2 * w[i]
        count += 1
    }
    return twice, count
}

#> import math
#> for function, dtype in ((binned_f32, np.float32), (binned_f64, np.float64)):
#>     limits = np.finfo(dtype)
#>     special = [[np.inf, 1], [-np.inf, -np.inf], [np.inf, -np.inf], [np.nan, 1], [limits.max, limits.max], [-0.0, -0.0]]
#>     special += [[-0.0, 0.0], [limits.smallest_subnormal, 3 * limits.smallest_subnormal], [limits.max, -limits.max]]
#>     special += [[1, -1 - limits.eps], [limits.tiny, -limits.tiny / 4], [-3, -4]]
#>     at = np.concatenate([np.arange(24) // 2, rng.integers(12, 300, 3000), [300] * 1500])
#>     w = np.concatenate([np.ravel(special), rng.standard_normal(3000) * 2.0 ** (at[24:3024] % 99 - 50), -rng.random(1500)])
#>     w, sums = w.astype(dtype), np.full(1 << 14, -0.0, dtype)
#>     sums[300] = 5
#>     with np.errstate(all="ignore"):
#>         same(function(sums, at, w), (2 * w, 7 + w.size))
#>         pairs = w[0:24:2] + w[1:24:2]
#>     same((sums[:12], np.signbit(sums[5:7]), np.signbit(sums[301:]).all()), (pairs, [True, False], True))
#>     exact = np.array([math.fsum(w[at == bin]) + 5 * (bin == 300) for bin in range(12, 301)])
#>     bound = [limits.eps * np.abs(w[at == bin]).sum() for bin in range(12, 301)]
#>     assert (np.abs(sums[12:301] - exact) <= bound).all()
#>     fails("INDEX", function, sums, at + (1 << 14) - 300, w)
