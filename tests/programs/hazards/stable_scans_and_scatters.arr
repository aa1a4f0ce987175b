# Float scans and scatter-adds are right, and the same bits for every thread count.
export fn running(x: f32[n]) -> f32[n] => cumsum(x)
export fn binned(at: i32[n], w: f32[n], bins: i64) -> f32[bins] {
    var total = ones(f32[bins])
    parfor i in 0..n { total[at[i]] += w[i] }
    return total
}

#> x = rng.standard_normal(600_001).astype(np.float32)
#> stable(running, x)
#> close(running(x), np.cumsum(x, dtype=np.float64), 1e-3)
#> for bins in (3, 100_000):
#>     at = rng.integers(0, bins, x.size)
#>     stable(binned, at, x, bins)
#>     close(binned(at, x, bins), 1 + np.bincount(at, x, bins), 1e-3)
