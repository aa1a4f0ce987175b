# parfor over blocks whose width is a size.
export fn repeated(inout y: f32[n], w: f32[b]) { parfor i in 0..n // b { y[i * b:(i + 1) * b] = w } }
export fn counted(inout y: f32[n], w: f32[b], count: i64) { parfor i in 0..count { y[i * b:i * b + b] = w } }
export fn tiled(inout y: f32[n], w: f32[b]) {
    parfor i in 0..(n + b - 1) // b {
        for j in i * b..min((i + 1) * b, n) { y[j] = i }
    }
}

#> y = np.zeros(7, np.float32)
#> counted(y, [4, 5], 1); same(y, [4, 5, 0, 0, 0, 0, 0])
#> repeated(y, [1, 2, 3]); same(y, [1, 2, 3, 1, 2, 3, 0])
#> tiled(y, [1, 2, 3]); same(y, [0, 0, 0, 1, 1, 1, 2])
