# A u64 beyond the largest i64 is a very large bound, and not a negative one.
export fn counted_from(k: u64) -> i64 => len(arange(k, 3))
export fn spread(x: f64[n], k: u64) -> f64 => variance(x, ddof=k)
export fn between(low: u64, high: u64) -> i64 => len(arange(low, high))
export fn stepping(low: u64, high: u64, by: i64) -> i64 => sum(1 for i in low..high step by)
export fn far_constants() -> i64 => sum(1 for i in 2 ** 63..2 ** 63 + 3)

export fn first_square_above(limit: i64, end: u64) -> i64 {
    for i in 0..end {
        if i * i > limit { return i }
    }
    return -1
}

#> same(between(2**63 - 4, 2**63 - 1), 3)
#> fails("ARITHMETIC", between, 2**63 + 1, 2**63 + 4)
#> fails("ARITHMETIC", between, 2**63 - 3, 2**63 + 4)
#> fails("ARITHMETIC", stepping, 0, 2**64 - 1, 2**62)
#> fails("ARITHMETIC", stepping, 2**63 + 1, 2**63 - 3, -1)
#> same(stepping(5, 2**64 - 1, -1), 0)
#> same(stepping(9, 2, -3), 3)
#> fails("ARITHMETIC", far_constants)
#> same(first_square_above(50, 2**64 - 1), 8)
#> same(counted_from(1), 2)
#> same(counted_from(2**64 - 1), 0)
#> same(spread([1, 3], 1), 2)
#> same(spread([1, 3], 2**64 - 1), np.inf)
