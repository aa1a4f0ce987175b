# What `api_checks.py` calls.
export fn axpy(a: f32, x: f32[n], inout y: f32[n]) { y += a * x }
export fn total(x: f32[n]) -> f32 => sum(x)
export fn doubled(x: f32[n]) -> f32[n] => 2 * x
export fn backwards(x: f32[n]) -> f32[n] => x[::-1]
export fn pick(x: f32[n], at: i64[m]) -> f32[m] => x[at]
export fn mark(inout x: f32[n]) { x[0] = 5 }
export fn positives(x: f32[n]) -> f32[k <= n] => x[x > 0]
export fn sorted(x: f32[n]) -> f32[n] => sort(2 * x) + 1
export fn turned(z: c64, @strided x: f32[n]) -> c64[n] => z * x
export fn smooth(inout u: f32[n], steps: i64) {
    for t in 0..steps {
        u[1:-1] = (u[:-2] + u[2:]) / 2
        u[0] = t
    }
}
export fn running(@strided inout a: f32[n], @strided inout b: f32[n]) {
    for i in 1..n {
        a[i] += a[i - 1]
        b[i] -= b[i - 1]
    }
}
export fn raised(inout x: f32[n]) -> f32 { x += 1; return x[0] }
