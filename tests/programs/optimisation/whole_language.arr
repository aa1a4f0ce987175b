# The later builtins fuse, vectorise and thread like the core.
export fn gathered(x: f32[n], at: i32[m]) -> f32[m] => 2 * x[at] + 1
export fn masked_sum(x: f32[n]) -> f32 => sum(x[x > 0])
export fn cleared(inout a: f32[n, m]) { a[a < 0] = 0 }
export fn positives(x: f32[n]) -> f32[k <= n] => x[x > 0]
export fn running(x: f32[n]) -> f32[n] => cumsum(exp(x))
export fn differences(x: f32[n]) -> f32[n] => roll(x, 1) - roll(x, -1)
export fn pooled(a: f32[h, w]) -> f32[h // 2, w // 2] => max(reshape(a, h // 2, 2, w // 2, 2), axis=(1, 3))
export fn joined(a: f32[n], b: f32[m]) -> f32[n + m] => concat(a + 1, b * 2)
export fn rotated(z: c64[n], k: c64) -> c64[n] => z * z * k + 1
export fn inside(n: i64) -> f64 => mean(hypot(uniform(f32[n], 1), uniform(f32[n], 2)) < 1)
export fn found(edges: f32[n], x: f32[m]) -> i64[m] => searchsorted(edges, x)
export fn ordered(x: f32[n]) -> f32[n] => sort(-x)

#= gathered nests=1 allocations=0 threaded=1
#= masked_sum nests=1 allocations=0 lanes>=8 threaded=1
#= cleared nests=1 allocations=0 lanes>=8 threaded=1
#= positives allocations=2 threaded=2
#= running allocations=2 threaded=2
#= differences nests=1 allocations=0 lanes>=8
#= pooled nests=1 allocations=0 lanes>=8
#= joined allocations=0 lanes>=8
#= rotated nests=1 allocations=0 lanes>=8
#= inside nests=1 allocations=0 lanes>=8
#= found nests=1 allocations=0 threaded=1
#= ordered nests=1 allocations=0
