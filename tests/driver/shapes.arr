const BORDER = 2

fn half(n) => (n + 1) // 2

# Every other row, without a border.
export fn shrunk(a: f32[h, w], gain: f32) -> f32[half(h), w - 2 * BORDER] => gain * a[::2, BORDER:-BORDER]
export fn split(x: f64[n], parts: i32) -> (head: f64[n // parts], rest: f64[n - n // parts], total: f64) {
    return x[:n // parts], x[n // parts:], sum(x)
}
export fn positives(@strided x: i32[n]) -> i32[k <= n] => x[x > 0]
export fn turned(@colmajor a: f64[r, c], z: c128) -> c128[c, r] => z * a.T
export fn lengths(starts: i64[rows + 1]) -> i64[rows] => starts[1:] - starts[:-1]
export fn add_to(@align(16) inout y: f32[n], x: f32[n]) { y += x }
export fn flags(x: u8[n], at: i64) -> (bool[n], u8) { return x > 1, x[at] }
export fn cross(a: f32[3], b: f32[3]) -> f32[3] => roll(a, -1) * roll(b, 1) - roll(a, 1) * roll(b, -1)
export fn mean_of(a: f64, b: f64) -> f64 => (a + b) / 2
export fn require(holds: bool) { assert holds }
export fn outer<T: i16 | f32>(EOVERFLOW: T[n], std: T[m], arrayc_values: T) -> T[n, m] {
    return EOVERFLOW[:, none] * std + arrayc_values
}

# If the product were fused with the sum here but not there, the two would differ at n = 5 and t = 0.1.
export fn scaled(x: f64[n], t: f64) -> (f64[i64(ceil(f64(n) * t - 0.5))], f64) {
    return ones(f64[i64(ceil(f64(n) * t - 0.5))]), f64(n) * t
}
