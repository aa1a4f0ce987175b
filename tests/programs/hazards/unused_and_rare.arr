# Values that nothing uses, and loops that run once, never, or beside a much larger array.
fn twice(v) { var w = v; w += v; return w }
export fn unused(x: i64[n]) -> i64 {
    let chosen = [sum(x[i:] if i > 2 else x[:i]) for i in 0..n]
    let called = [twice(x[i]) for i in 0..n]
    return n
}
export fn at_most_once(inout x: i64[m], k: i64) {
    parfor i in 0..min(k % 2, m) { x[m - 1 - i] += sum(x[m - 1 - i] for j in 0..2) }
}
export fn same_shape_in_both_arms(a: i64[n, m], count: i64) -> i64 {
    var total = sum(a[:, 1:] if i > 1 else a[:, :-1] for i in 0..count)
    return total.size
}
# It would take hours if each short inner loop had a private copy of `flags`.
export fn short_scatters(rows: i64[n, m], inout flags: i64[n]) -> i64 {
    var state = 1
    for i in 0..n {
        parfor j in 0..m { flags[rows[i, j]] |= state }
        state = 3 - state
    }
    return state
}
# Both nests use a vector of lane numbers, which the second gets from its caller's stack.
export fn vector_in_a_task(inout x: u64[n], y: u64[m]) -> u64[m] {
    for i in 0..13 { x[min(i, n - 1)] += 1 }
    let first = sum(y[min(i, m - 1)] for i in 0..40)
    return y[::-1] + first
}

#> same(unused(np.arange(5)), 5)
#> x = np.arange(3); at_most_once(x, 1); same(x, [0, 1, 6])
#> same(same_shape_in_both_arms(np.ones((2, 4)), 0), 6)
#> n = 1_000_000; flags = np.zeros(n, np.int64)
#> short_scatters(np.arange(n)[:, None], flags); same(flags, np.arange(n) % 2 + 1)
#> same(vector_in_a_task(np.zeros(3, np.uint64), [1, 2]), [81, 80])
