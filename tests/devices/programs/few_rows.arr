# With few rows, the loops along them get kernels of their own.
export fn centred(a: i64[n, m]) -> (i64[n, m], i64[n]) {
    let squares = a * a % 7
    return squares - max(squares, axis=1, keepdims=true), argmin(a, axis=1)
}
export fn spread(a: f64[n, m]) -> f64[m] => std(a, axis=0)
export fn chosen(a: i64[n, m], rows: i64[k]) -> i64[k] => [sum(a[rows[i]]) for i in 0..k]

#> a = rng.integers(0, 9999, (2, 70_001))
#> same(centred(a), (a * a % 7 - (a * a % 7).max(1, keepdims=True), a.argmin(1)))
#> close(spread(a.T[:3000]), a.T[:3000].std(0))
#> same(chosen(a, [1]), [a[1].sum()])
#> fails("INDEX", chosen, a, [1 << 40])

# A loop that all threads take runs in rounds, between which they look for a failure.
export fn alternating(a: i64[n, m], steps: i64) -> i64[n] {
    var totals = zeros(i64[n])
    parfor i in 0..n {
        var sign = 1
        var total = 0
        for t in 0..steps {
            sign = sum(a[i] * sign)
            total += sign * t
            assert sign < 100
        }
        totals[i] = total
    }
    return totals
}

#> same(alternating([[2, -1], [1, -2]], 9000), [9000 * 8999 // 2, 4500])
