# The math functions of complex numbers, on both sides of their branch cuts.
export fn all_of<T: c64 | c128>(z: T[n]) -> T[n, 20] {
    return map(fn(w) => [sqrt(w), rsqrt(w), exp(w), exp2(w), expm1(w), log(w), log2(w), log10(w), log1p(w), sin(w),
                         cos(w), tan(w), asin(w), acos(w), atan(w), sinh(w), cosh(w), tanh(w), sign(w), round(w)], z)
}
export fn powers(z: c128[n], w: c128, k: i64) -> (c128[n], c128[n], c128[n], c128[n]) => z ** w, z ** k, z ** -2, 2 ** z
export fn extremes(z: c128[n]) -> (c128[n], bool[n], bool[n], f64[n]) => sqrt(z), isnan(z), isinf(z), angle(real(z))
export fn limits(z: c128[n]) -> (c128[n], c128[n], c128[n]) => z ** -1, z ** 0.5, sign(z)
export fn folds(z: c64[n]) -> (c64[n], f32, bool, i64[k <= n], c64[2]) {
    return cumprod(z), variance(z), all(z), nonzero(z), sum([z[i], 1j] for i in 0..n)
}
export fn products(z: c128[n], at: i64[n]) -> (c128, c128[2], c128[2]) {
    var whole, scaled, summed = 2 + 0j, ones(c128[2]), zeros(c128[2])
    parfor i in 0..n {
        whole *= z[i]
        scaled[at[i]] *= z[i]
        summed[at[i]] -= z[i]
    }
    return whole, scaled, summed
}
export fn chosen(@strided inout z: c64[n, m], @colmajor w: c64[n, m], all_rows: bool) -> c64[k <= n * m] {
    z += w
    return reshape(z if all_rows else z[1:], -1)
}

#> cuts = [complex(x, y) for x in (-3, -0.5, 0.5, 3) for y in (0.0, -0.0)] + [complex(0.0, 2), complex(-0.0, -2)]
#> z = np.concatenate([(rng.standard_normal(200) + 1j * rng.standard_normal(200)) * 2, cuts])
#> functions = [np.sqrt, lambda w: 1 / np.sqrt(w), np.exp, np.exp2, np.expm1, np.log, np.log2, np.log10, np.log1p]
#> functions += [np.sin, np.cos, np.tan, np.arcsin, np.arccos, np.arctan, np.sinh, np.cosh, np.tanh, np.sign, np.round]
#> for ours, dtype, tolerance in [(all_of_c64, np.complex64, 2e-6), (all_of_c128, np.complex128, 4e-15)]:
#>     w = z.astype(dtype).astype(np.complex128)
#>     np.testing.assert_allclose(ours(w), np.stack([f(w) for f in functions], 1), rtol=tolerance)
#> close(powers(z, 0.5 + 1j, 5), (z ** (0.5 + 1j), z**5, z**-2, 2**z))
#> same(powers([1j, 0], 2, 0)[:2], ([-1, 0], [1, 1]))
#> z = np.array([complex(1.6e308, 1.6e308), 5e-324j, 0, complex(-np.inf, 1), complex(np.nan, np.inf)])
#> np.testing.assert_allclose(extremes(z)[0].view(float), np.sqrt(z).view(float), rtol=1e-15)
#> same(extremes(z[:4])[1:], (np.isnan(z[:4]), np.isinf(z[:4]), np.angle(z[:4].real)))
#> z = np.array([1j, 2, 1 + 1j, 0])
#> close(folds(z), (np.cumprod(z), np.var(z), False, [0, 1, 2], [3 + 2j, 4j]))
#> z, at = 1j ** rng.integers(0, 4, 300_000), rng.integers(0, 2, 300_000)
#> same(products(z, at), (2 * z.prod(), [z[at == k].prod() for k in (0, 1)], [-z[at == k].sum() for k in (0, 1)]))
#> room = (np.arange(120) * (1 + 2j)).astype(np.complex64).reshape(3, 40)
#> w = room[:, :20].conj(); want = room[::-1, ::2] + w
#> same(chosen(room[::-1, ::2], w, False), want[1:].ravel())
#> z = np.array([1e308j, 1e308 + 1e308j])
#> close(all_of_c128(z)[:, 12:14], np.stack([np.arcsin(z), np.arccos(z)], 1))
#> same(limits([np.inf, -4]), ([0, -0.25], [np.inf, 2j], [1, -1]))
#> # Where a size, a square or a product on the way overflows or is subnormal.
#> for ours, dtype, tolerance in [(all_of_c64, np.complex64, 2e-6), (all_of_c128, np.complex128, 4e-15)]:
#>     huge, tiny = np.finfo(dtype).max * 0.9, np.finfo(dtype).smallest_subnormal
#>     w = np.array([*map(complex, (huge, -huge, 1, tiny, tiny), (huge, 1, -huge, -tiny, 1))], dtype)
#>     for f in (np.sqrt, np.log, np.log2, np.log10, np.arcsin, np.arccos, np.arctan, np.sign):
#>         wanted = f(w.astype(np.clongdouble)).astype(dtype)
#>         np.testing.assert_allclose(ours(w)[:, functions.index(f)], wanted, rtol=tolerance, atol=2 * tiny)
#>     w = np.array([np.inf, complex(-2, np.inf), complex(-np.inf, -np.inf)], dtype)
#>     close(ours(w)[:, functions.index(np.arctan)], np.arctan(w))
#>     w = np.array([complex(np.finfo(dtype).max / k, np.finfo(dtype).max) for k in range(1, 50)], dtype)
#>     close(ours(w)[:, functions.index(np.arcsin)].real, np.arctan2(w.real, w.imag))
#> # Where e^x overflows, but a part of the result does not.
#> for ours, dtype, tolerance in [(all_of_c64, np.complex64, 2e-6), (all_of_c128, np.complex128, 4e-15)]:
#>     edge = np.log(np.finfo(dtype).max)
#>     xs = [sign * x for sign in (1, -1) for x in (edge + 0.3, edge + 0.9, edge * 1.05, edge * 1.445, edge * 9)]
#>     w = np.array([complex(x, y) for x in xs for y in (0, 1e-35, -1e-10, 0.8, -3)], dtype)
#>     for f, at in [(np.exp, w), (np.exp2, w), (np.sinh, w), (np.cosh, w), (np.sin, w * 1j), (np.cos, w * 1j)]:
#>         got, wanted = ours(at)[:, functions.index(f)], f(at.astype(np.clongdouble)).astype(dtype)
#>         for part in (np.real, np.imag):
#>             np.testing.assert_allclose(part(got), part(wanted), rtol=tolerance, atol=np.finfo(dtype).tiny)
