# `/` on integer constants rounds only the quotient, as Python's does.
export fn beyond_f64() -> f64[4] => [10**400 / 10**399, 10**400 / -10**300, 10**300 / 10**400, 1 / 2**1074]
export fn beyond_53_bits() -> f64[3] => [(2**53 + 1) / 3, (2**200 + 2**147 + 1) / 1, (2**200 + 2**147) / 1]
export fn out_of_range() -> f64[5] => [10**400 / 3, 1 / 10**400, 10**400 / 0, -10**400 / 0, 0 / 10**400]
export fn arrays() -> f64[2, 3] => [[10**400], [0]] / [10**398, -10**399, 0]
export fn stays_weak(x: f32) -> f32 => x * (10**400 / 10**399)

#> same(beyond_f64(), [10, -1e100, 1e-100, 5e-324])
#> same(beyond_53_bits(), [3002399751580331, 2.0**200 + 2.0**148, 2.0**200])
#> same(out_of_range(), [np.inf, 0, np.inf, -np.inf, 0])
#> same(arrays(), [[100, -10, np.inf], [0, -0.0, np.nan]])
#> same(stays_weak(2), 20)
