# Kernels with barriers that PoCL 3.1 gets wrong, or never finishes compiling, when it optimises them.
fn wrapped(x, modulus) => x - modulus * floor(x / modulus)

@fp(fast) export fn repeated_sums(@strided a: f32[n], b: f32[m, n]) -> f32[m, n] {
    let terms = map(fn(x) => clip(0 - x, -64, 64), [a[k] for i in 0..m, j in 0..n, k in 0..n]) * 6
    var v = wrapped(sum(wrapped(terms, 4), axis=2), 64)
    v[:, n // -2:n // -2 + 1:-1] = 5
    v[:, ::2] = clip(v[:, ::2] + sign(v[:, ::-2]), -64, 64)
    v[:, (n + 1) // 2:] = min(v[:, (n + 1) // 2:], clip(v[:, -2::-2] + 2, -64, 64))
    return v
}

export fn filtered(b: f32[m], @strided c: f32[n], d: i8[8]) -> f32[n] {
    let flags = f32([f32(d[j]) for i in 0..n, j in 0..8] <= [b[(m + 3) % max(m, 1)] for i in 0..n, j in 0..8])
    let signs = sign([b[i64(b[min(j, 4) % max(m, 1)]) % max(m, 1)] for i in 0..n, j in 0..8])
    return concat(flags[signs < sum(wrapped(f32(d), 4) for i in 0..m)], c[::-1])[:n]
}

#> for m, n in (1, 1), (2, 3), (5, 8), (3, 67), (131, 3), (2, 300):
#>     a = rng.integers(-9, 9, n)
#>     v = np.full((m, n), (-6 * a % 4).sum() % 64)
#>     v[:, ::2] = np.clip(v[:, ::2] + np.sign(v[:, ::-2]), -64, 64)
#>     v[:, (n + 1) // 2:] = np.minimum(v[:, (n + 1) // 2:], np.clip(v[:, -2::-2] + 2, -64, 64))
#>     same(repeated_sums(a, np.zeros((m, n))), v)
#>     b, d = rng.integers(-9, 9, m), rng.integers(-9, 9, 8)
#>     kept = (d <= b[(m + 3) % m])[np.sign(b[b[np.minimum(range(8), 4) % m] % m]) < m * (d % 4)]
#>     same(filtered(b, a, d), np.concatenate([np.tile(kept, n), a[::-1]])[:n])
