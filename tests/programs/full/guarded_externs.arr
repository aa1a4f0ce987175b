# An extern function is called only with the arguments that the program gives it.
extern fn fmod(_: f64, _: f64) -> f64
extern fn toupper(c: i32) -> i32
extern fn lroundf(x: f32) -> i64

# The C library's table ends long before the large numbers, and the loop is worth vectors for its exponentials.
export fn upper(x: i32[n]) -> f32[n] => map(fn(c) => exp(sin(f32(toupper(c) if 0 <= c < 128 else 0))) + cos(f32(c)) * 0, x)
export fn mixed(x: f32[n], k: f64) -> f64[n] => map(lroundf, x) + fmod(k, 4)

#> x = rng.choice([97, 65, 2**31 - 1, -(2**31)], 1003)
#> close(upper(x), np.exp(np.sin(np.where((x > 0) & (x < 128), 65, 0))))
#> same(mixed([0.5, -2.5], 7), [4, 0])
