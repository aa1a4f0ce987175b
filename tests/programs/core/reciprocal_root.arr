# rsqrt is within 2 ULP from the subnormals to the largest float, and right at the special values.
export fn root(x: f32[n]) -> f32[n] => rsqrt(x)

#> x = rng.integers(1, 0x7F800000, 500_000, dtype=np.uint32).view(np.float32)
#> exact = 1 / np.sqrt(x.astype(np.float64))
#> assert (np.abs(root(x) - exact) / np.spacing(exact.astype(np.float32))).max() <= 2
#> same(root([0.0, -0.0, np.inf, -1, np.nan, 1, 4] * 9), [np.inf, -np.inf, 0, np.nan, np.nan, 1, 0.5] * 9)

# These need no test for small arguments, and give the same bits without one.
export fn softened(x: f32[n]) -> f32[n] => rsqrt(abs(x) + 1e-30)
export fn floored(x: f32[n]) -> f32[n] => rsqrt(max(x, 1e-30))
# This does need it.
export fn subnormal(x: f32[n]) -> f32[n] => rsqrt(abs(x) + 1e-40)

#> x = np.concatenate([x, np.float32([0, -1, np.inf, -np.inf, np.nan, 1e-42] * 9)])
#> same(softened(x), root(np.abs(x) + np.float32(1e-30)))
#> same(floored(x), root(np.maximum(x, np.float32(1e-30))))
#> same(subnormal(x), root(np.abs(x) + np.float32(1e-40)))
