# A u64 beyond the largest i64 is a very large bound, and not a negative one.
export fn counted_from(k: u64) -> i64 => len(arange(k, 3))
export fn spread(x: f64[n], k: u64) -> f64 => variance(x, ddof=k)

#> same(counted_from(1), 2)
#> same(counted_from(2**64 - 1), 0)
#> same(spread([1, 3], 1), 2)
#> same(spread([1, 3], 2**64 - 1), np.inf)
