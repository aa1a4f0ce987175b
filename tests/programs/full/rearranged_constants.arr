# Weak constants stay weak when they are rearranged, and the options that NumPy's functions have.
const KERNEL = reshape([1, 2, 3, 4], 2, 2)
export fn weak(x: u8) -> (u8[2, 2], u8[2, 4], u8[4], u8[4], u8[2, 2]) {
    return x * KERNEL.T, x * concat(KERNEL, KERNEL.T, axis=1), x * roll(reshape(KERNEL, -1), 1),
        x * pad([1, 2], 1, mode="reflect"), x * stack([1, 2], [3, 4], axis=1)
}
export fn floats(x: f32[n]) -> (f32[n + 1], f32[n + 3]) => concat([0.5], x), pad(x, (1, 2), value=0.5)
export fn like(x: i64[k], a: i64[n, m]) -> (i64[n, m], i64[2 * n, m]) => reshape(x[::-1], a.shape), concat((a, a))
export fn sides(x: i64[n], v: f64) -> (i64, i64) => searchsorted(x, v), searchsorted(x, v, side="right")
export fn wide(x: i64[n], w: i64) -> i64 => sum(pad(x, w, mode="edge"))
export fn far(x: i64[n], k: u64) -> i64[n] => roll(x, k)
export fn by_rows(k: i64) -> i64 => sum((reshape([1, 2, 3, 4], k, -1) + 1)[0])
export fn inferred(x: i64[n], k: i64) -> i64 => len(reshape(x, -1, k))

#> same(weak(100), tuple(np.uint8(100) * np.uint8(w) for w in
#>      ([[1, 3], [2, 4]], [[1, 2, 1, 3], [3, 4, 2, 4]], [4, 1, 2, 3], [2, 1, 2, 1], [[1, 3], [2, 4]])))
#> same(floats([1]), ([0.5, 1], [0.5, 1, 0.5, 0.5]))
#> same(like([1, 2], [[5], [6]]), ([[2], [1]], [[5], [6], [5], [6]]))
#> same((sides([1, 2, 2, 3], 2), sides([1, 2, 2, 3], 2.5)), ((1, 3), (3, 3)))
#> fails("SHAPE", wide, [], 1); fails("SHAPE", wide, [1], -1); fails("MEMORY", wide, [1], 2**62)
#> fails("SHAPE", inferred, [], 0); fails("SHAPE", inferred, [1, 2], -2); same(inferred([], 3), 0)
#> same((far([3, 1, 4], 2**64 - 1), far([3, 1, 4], 2**64 - 3)), ([3, 1, 4], [4, 3, 1]))
#> same((by_rows(1), by_rows(2)), (14, 5))
