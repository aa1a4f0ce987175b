# Functions inside calls of themselves, generic calls, and builtins as values.
fn compose(f, g) => fn(x) => f(g(x))
fn twice(f, x) => f(f(x))
fn halved<T: f32 | f64>(x: T[n], least: T) -> T[n] => max(x / 2, least)
fn positive(x: f64[n]) -> f64[k <= n] => x[x > 0]
const INCREMENT = fn(x) => x + 1

export fn nested(x: i64) -> (i64, i64) {
    let f = compose(compose(INCREMENT, fn(v) => v * 3), compose(abs, i32))
    return f(x), twice(fn(v) => twice(INCREMENT, v), x)
}
export fn generic(a: f32[n], b: i32[n]) -> (f32[n], f32[n], f64[n]) => halved(a, 1), halved(b, 0), halved(a, f64(0))
export fn sized(x: f64[n]) -> f64 {
    let dot = fn(v: f64[n]) -> f64 => v @ x
    return dot(x[::-1]) + len(positive(x))
}
export fn builtins(x: i64[n]) -> (i64, i64[n], f32[n]) => reduce(max, -9, x), scan(min, 99, x), map(f32, x)
export fn pairs(x: i64[n]) -> (i64[n], i64[n, 2]) => map(fn(v) => (-v, [v, v]), x)
export fn checked(x: i64[n]) -> i64[n] => map(fn(v) { assert v > 0; return v }, x)
export fn row_major(a: i64[p, q, r]) -> (i64, i64[1, q, 1], i64[p, q, r]) {
    let latest = fn(l, r) => r if r != 0 else l
    return reduce(latest, 0, a), reduce(latest, 0, a, axis=(0, 2), keepdims=true), scan(latest, 0, a, axis=1)
}
export fn generated(x: i64[n], k: i32) -> (i64, i64, f64, i64) {
    let least, at = reduce(fn(a, b) => a if a[0] <= b[0] else b, (inf, -1), (f64(x[i]), i) for i in 0..n)
    return reduce(fn(a, b) => a ^ b, 0, x[i] + j for i in 0..n, j in 0..i if j != 1), reduce(max, k, x[i] for i in 0..n),
        least, (abs if false else fn(v) => v)(at)
}
export fn shadowed(x: i64) -> i64 {
    var k = x
    let f = fn(k) => fn() { let x = k + 1; return x * 2 }
    k = 0
    return f(5)() + k
}

#> same(nested(-2), (7, 2))
#> same(generic([1, 6], [1, 6]), ([1, 3], [0.5, 3], [0.5, 3]))
#> same(sized([1, -2, 3]), 12)
#> same(builtins([3, 1, 2]), (3, [3, 1, 1], [3, 1, 2]))
#> same(pairs([1, 2]), ([-1, -2], [[1, 1], [2, 2]]))
#> fails("ASSERT", checked, [1, 0])
#> a = [[[1, 2], [3, 0]], [[4, 0], [0, 0]]]
#> same(row_major(a), (4, [[[4], [3]]], [[[1, 2], [3, 2]], [[4, 0], [4, 0]]]))
#> same(shadowed(1), 12)
#> same((generated([5, 2, 2, 8], 3), generated([], 3)), ((2, 8, 2, 1), (0, 3, np.inf, -1)))

# `v = min(v, e)` is a reduction only if the name means that builtin.
fn folded(min, x) {
    var total = x[0]
    for i in 1..len(x) { total = min(total, x[i]) }
    return total
}
export fn renamed(x: f64[n]) -> (f64, f64, f64) => folded(min, x), folded(max, x), folded(copysign, x)

#> same(renamed([3, 4, -5]), (-5, 4, -3))
