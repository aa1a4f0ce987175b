# Rows that teams of threads share, and the versions for few rows.
export fn centred(a: i64[n, m]) -> (i64[n, m], i64[n]) {
    let squares = a * a % 7
    return squares - max(squares, axis=1, keepdims=true), argmin(a, axis=1)
}
export fn columns(a: f32[n, m]) -> (f32[m], f32) { return sum(a, axis=0), sum(max(a, axis=1)) }
export fn follows(a: i64[n, m], table: i64[k]) -> i64[n, m] {
    var y = zeros(i64[n, m])
    parfor i in 0..n {
        let place = sum(table[a[i]])
        y[i] = a[i] + table[place]
    }
    return y
}
export fn relaxed(a: i64[n, m], steps: i64) -> i64[n, m] {
    var y = a
    parfor i in 0..n {
        var running = 0
        for t in 0..steps {
            let row = y[i]
            y[i, 1:] += row[:-1] + running
            for j in 0..3 {
                y[i, 0] += running
                running += y[i, 0] % 3
            }
        }
    }
    return y
}

#> for n, m in ((1, 1), (300, 3), (9, 40), (3, 1100), (700, 2)):
#>     a = rng.integers(0, 9, (n, m))
#>     same(centred(a), (a * a % 7 - (a * a % 7).max(1, keepdims=True), a.argmin(1)))
#>     same(columns(a), (a.sum(0), a.max(1).sum()))
#>     table = np.zeros(9, int)
#>     same(follows(a, table), a)
#>     fails("INDEX", follows, a + 9 * (np.arange(m) == m - 1), table)
#>     fails("INDEX", follows, a, table + 9)
#>     y, running = a.copy(), np.zeros(n, int)
#>     for t in range(2):
#>         y[:, 1:] += y[:, :-1] + running[:, None]
#>         for j in range(3):
#>             y[:, 0] += running
#>             running += y[:, 0] % 3
#>     same(relaxed(a, 2), y)

export fn limited(a: i64[n, m], limits: i64[n], steps: i64) -> i64[n, m] {
    var y = a
    parfor i in 0..n {
        assert steps < limits[i]
        for t in 0..steps {
            let row = y[i]
            y[i, 1:] += row[:-1]
        }
    }
    return y
}
# One loop after another, with only barriers between them.
export fn three_steps(a: f32[n, m]) -> f32[n, m] {
    var u = a
    for t in 0..3 {
        u[:, 9:-9] -= [3 * u[i, j - 9] + u[i, j + 9] + 2 * u[i, j] for i in 0..n, j in 9..m - 9]
    }
    return u
}

#> a = rng.integers(0, 9, (20, 33))
#> same(limited(a, [2] * 20, 1), a + np.pad(a[:, :-1], ((0, 0), (1, 0))))
#> fails("ASSERT", limited, a, [100] * 20, 10**12)
#> u = a.copy()
#> for t in range(3):
#>     u[:, 9:-9] -= 3 * u[:, :-18] + u[:, 18:] + 2 * u[:, 9:-9]
#> same(three_steps(a), u)
