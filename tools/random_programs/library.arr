# Every random program imports this. twin.py has the same functions.

extern fn fdimf(x: f32, y: f32) -> f32
extern fn ldexp(x: f64, exponent: i32) -> f64
extern fn ffs(bits: i32) -> i32

# The modulus is a power of two, so this is exact. It keeps a fraction, and with that the rounding errors of later sums.
fn wrapped(x, modulus) => x - modulus * floor(x / modulus)
fn wrapped_parts(z, modulus) => complex(wrapped(real(z), modulus), wrapped(imag(z), modulus))

# A sum that shows where each element is.
fn checksum(v) => sum(v * v.dtype(arange(len(v)) % 3))

fn mirrored<T: i8 | i16 | i32 | i64 | u8 | u16 | u32 | u64 | f32 | f64 | c64 | c128>(v: T[n]) -> T[n] => v - v[::-1]

fn twice(f) => fn(x) => f(f(x))

fn repeated(f, count) => fn(x) {
    var value = x
    for _ in 0..count & 3 {
        value = f(value)
    }
    return value
}
