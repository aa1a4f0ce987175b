# rsqrt is within 2 ULP from the subnormals to the largest float, and right at the special values.
export fn root(x: f32[n]) -> f32[n] => rsqrt(x)

#> x = rng.integers(1, 0x7F800000, 500_000, dtype=np.uint32).view(np.float32)
#> exact = 1 / np.sqrt(x.astype(np.float64))
#> assert (np.abs(root(x) - exact) / np.spacing(exact.astype(np.float32))).max() <= 2
#> same(root([0.0, -0.0, np.inf, -1, np.nan, 1, 4] * 9), [np.inf, -np.inf, 0, np.nan, np.nan, 1, 0.5] * 9)
