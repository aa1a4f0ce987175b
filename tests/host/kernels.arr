# What the hosts in this folder call. Each is large enough to be shared among threads.

extern fn fegetround() -> i32

export fn doubled(x: f32[n]) -> f32[n] => 2 * x
export fn pick(x: f32[n], at: i64) -> f32 => x[at]
export fn modes(x: f32[n]) -> i32[n] => [fegetround() + i32(x[i]) for i in 0..n]

# Each thread allocates, copies and sorts.
export fn medians(x: f32[rows, n]) -> f32[rows] => [sort(x[i])[n // 2] for i in 0..rows]

# As much as the compiler puts on the stack, and below it a sort that goes as deep as one can.
export fn deep(keys: u64[rows, n], at: i64) -> u64[rows] {
    var totals = zeros(u64[rows])
    parfor i in 0..rows {
        var a, b, c, d = zeros(u64[512]), zeros(u64[512]), zeros(u64[512]), zeros(u64[512])
        var e, f, g, h = zeros(u64[512]), zeros(u64[464]), zeros(u64[512]), zeros(u64[512])
        a[at], b[at], c[at], d[at], e[at], f[at], g[at], h[at] = 1, 1, 1, 1, 1, 1, 1, 1
        let sorted = sort(keys[i])
        let place = i64(sorted[0])
        totals[i] = a[place] + b[place] + c[place] + d[place] + e[place] + f[place] + g[place] + h[place] + sorted[-1]
    }
    return totals
}
