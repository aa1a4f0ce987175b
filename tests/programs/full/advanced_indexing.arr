# Arrays of indices beside slices, scalars, masks and each other, by NumPy's rules.
const TABLE = [10, 20, 30]
export fn apart(a: i64[p, q, r], i: i64[k], j: i64[k]) -> (i64[k, q], i64[k, q], i64[p, k], i64[p, 1, k, r]) {
    return a[i, :, j], a[0, :, j], a[..., 1, j], a[:, none, i]
}
export fn from_the_end(x: i64[n]) -> i64[3] => x[[-1, 0, -2]]
export fn constant(x: u8[2], at: i64[n]) -> (u8[2], i64[n]) => x + TABLE[[2, 0]], TABLE[at]
export fn masked_columns(a: i64[n, m], keep: bool[m]) -> (i64[k <= m, n], i64[j <= m]) => a[:, keep].T, a[1, keep]
export fn masked_planes(a: i64[p, q, r], keep: bool[p, q]) -> i64[k <= p * q, r] => a[keep]
export fn transposed(a: i64[n, n]) -> i64[k <= n * n] => a.T[a > 3]
export fn chained(a: i64[n, m], at: i64[k]) -> (i64[m], i64, i64[m, k]) => a[at][1], a[at].shape[0], a[at].T
export fn set_columns(inout a: i64[n, m], keep: bool[m], at: i64[k]) {
    a[:, keep] = -1
    a[1:, at] -= a[:-1, at]
}
export fn repeats(inout x: i64[n], at: i64[k]) { x[at] <<= 1; x[at] //= 3; x[at] *= 2 }
export fn cells(inout a: i64[n, m]) { a[a > 3] = a[a > 3][::-1] }
export fn rows_in_parallel(inout a: i64[n, m], at: i64[k]) {
    parfor i in 0..n {
        a[i, at] = i
        a[i][a[i] > 7] += 100
    }
}
export fn marked(inout a: i64[m], at: i64[n, k], v: i64[k]) {
    parfor i in 0..n { a[at[i]] = max(a[at[i]], i) }
    a[at[0]] = max(a[at[0]], v)
}
export fn skipping(x: f64[n]) -> (f64, f64, i64, f64[1]) {
    let kept = x[x > 0]
    return mean(kept), variance(kept), argmax(kept), sum(kept[::2], keepdims=true)
}

#> a, i, j = np.arange(60).reshape(3, 4, 5), [2, 0], [4, 1]
#> same(apart(a, i, j), (a[i, :, j], a[0, :, j], a[..., 1, j], a[:, None, i]))
#> same(from_the_end([1, 2, 3]), [3, 1, 2])
#> fails("INDEX", from_the_end, [1])
#> same(constant([250, 1], [1, 1]), ([24, 11], [20, 20]))
#> b, keep = a[0], np.array([True, False, True, True, False])
#> same(masked_columns(b, keep), (b[:, keep].T, b[1, keep]))
#> same(masked_planes(a, a[..., 0] % 3 == 0), a[a[..., 0] % 3 == 0])
#> square = np.arange(9).reshape(3, 3)
#> same(transposed(square), square.T[square > 3])
#> same(chained(b, i), (b[0], 2, b[i].T))
#> got, want = b.copy(), b.copy()
#> set_columns(got, keep, j); want[:, keep] = -1; want[1:, j] -= want[:-1, j]; same(got, want)
#> x = np.array([9, 9, 9]); repeats(x, [0, 0, 2]); same(x, [16, 9, 12])
#> cells(square); same(square, [[0, 1, 2], [3, 8, 7], [6, 5, 4]])
#> got = b[:2].copy(); rows_in_parallel(got, j); same(got, [[0, 0, 2, 3, 0], [5, 1, 7, 108, 1]])
#> close(skipping([-5, 1, -2, 7, 4]), (4, 6, 1, [5]))
#> x = np.array([-1, 5, -1, -1]); marked(x, [[0, 0], [1, 2], [2, 2]], [9, 7]); same(x, [7, 5, 2, -1])
