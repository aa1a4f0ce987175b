# Inner and outer loops, branches and while loops run in vectors and on threads; a carried value keeps a loop serial.
export fn total(x: f32[n]) -> f32 => sum(x)
export fn columns(a: f32[n, m]) -> f32[m] => sum(a, axis=0)
export fn steps(start: i64[n]) -> i64[n] => [collatz(start[i]) for i in 0..n]
export fn prefixes(x: f64[m], ends: i64[n]) -> f64[n] => [in_order(x, ends[i]) for i in 0..n]
export fn plain_for(inout x: f32[n]) {
    for i in 0..n {
        if x[i] < 0 { x[i] = exp(x[i]) }
    }
}
export fn carried(inout x: f32[n]) {
    for i in 1..n { x[i] += x[i - 1] }
}

fn collatz(start) {
    var v = start
    var count = 0
    while v > 1 {
        v = v >> 1 if v & 1 == 0 else 3 * v + 1
        count += 1
    }
    return count
}

fn in_order(x, end) {
    var total = 0.0
    for k in 0..end { total = total * 0.5 + x[k] }
    return total
}

#= total lanes>=32 threaded=1
#= columns lanes>=16 threaded>=1
#= steps lanes>=8 threaded=1
#= prefixes lanes>=8 threaded=1
#= plain_for lanes>=16 threaded=1
#= carried lanes=1 threaded=0

#> def count(v):
#>     return 0 if v <= 1 else 1 + count(v // 2 if v % 2 == 0 else 3 * v + 1)
#> for n in (0, 1, 7, 333):
#>     same(steps(np.arange(n)), [count(v) for v in range(n)])
#>     x, ends = rng.integers(0, 9, 20), rng.integers(-2, 21, n)
#>     same(prefixes(x, ends), [sum(x[k] * 0.5 ** (e - 1 - k) for k in range(e)) for e in ends])
#> fails("INDEX", prefixes, x, [3] * 20 + [21])
