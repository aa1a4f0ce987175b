# A load is not moved in front of the check, or out of the loop, that keeps it in bounds.
export fn by_remainder(x: f64[n], k: i64, w: f64[m]) -> f64[m] => [w[i] * x[k % n] for i in 0..m]
export fn after_other_check(k: i64, a: i32[n, m], d: i32[n, 8]) -> i64 {
    return sum(a[min(i, n - 1), i] + d[k % max(n, 1), -1] for i in 0..m)
}

#> same((by_remainder([], 5, []), by_remainder([1, 2], 5, [3])), ([], [6]))
#> fails("ARITHMETIC", by_remainder, [], 5, [1])
#> same(after_other_check(3, np.zeros((0, 0)), np.zeros((0, 8))), 0)
#> fails("INDEX", after_other_check, 3, np.zeros((0, 2)), np.zeros((0, 8)))
