# Every element type, and keys that are spread evenly, crowded, or all alike.
export fn ordered<T: bool | i8 | u16 | i32 | i64 | u64 | f32 | f64>(a: T[n, m]) -> (T[n, m], i64[n, m]) {
    return sort(a), argsort(a)
}
export fn medians(a: f64[n, m]) -> f64[n] => [sort(a[i])[m // 2] for i in 0..n]

#> for name, dtype in dict(bool=bool, i8="i1", u16="u2", i32="i4", i64="i8", u64="u8", f32="f4", f64="f8").items():
#>     for shape in [(0, 5), (3, 0), (900, 7), (40, 300), (2, 70_001)]:
#>         spread = rng.integers(-(2**63), 2**63, shape) >> rng.integers(0, 64, shape)
#>         for a in (spread.astype(dtype), (spread % 3).astype(dtype), np.ones(shape, dtype)):
#>             same(globals()["ordered_" + name](a), (np.sort(a), np.argsort(a, kind="stable")))
#> a = rng.standard_normal((3000, 51))
#> same(medians(a), np.median(a, 1))
