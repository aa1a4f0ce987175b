# Written arrays may be interleaved, but no two of their elements may share a byte.
export fn exchange(@strided inout a: i32[n], @strided inout b: i32[n]) { a, b = b, a }
export fn count_up(@strided inout a: i32[n, m]) { parfor i in 0..n, j in 0..m { a[i, j] += i32(i * m + j) } }
export fn doubled(@strided a: i32[n], @strided inout b: i32[n]) { b = 2 * a }

#> from numpy.lib.stride_tricks import as_strided
#> x = np.arange(8, dtype=np.int32)
#> exchange(x[::2], x[1::2]); same(x, [1, 0, 3, 2, 5, 4, 7, 6])
#> fails("ARGUMENT", exchange, x[:6:2], x[::-3])
#> fails("ARGUMENT", count_up, as_strided(x, (2, 3), (0, 4)))
#> fails("ARGUMENT", count_up, as_strided(x, (2, 2), (8, 8)))
#> same(x, [1, 0, 3, 2, 5, 4, 7, 6])
#> x[:] = 0; count_up(as_strided(x, (3, 2), (8, 12))); same(x, [0, 0, 2, 1, 4, 3, 0, 5])
#> count_up(as_strided(x, (1, 0), (0, 0)))
#> x = np.arange(1000, dtype=np.int32)
#> doubled(np.broadcast_to(x[:1], 1000), x); same(x, np.zeros(1000))
#> x = np.arange(1000, dtype=np.int32)
#> doubled(x[::-1], x[::-1]); same(x, 2 * np.arange(1000))
#> doubled(x[499::-1], x[::2]); same(x[::2], 4 * np.arange(500)[::-1])
