# Integers of each width cross between C and the library in both directions.

extern fn widen(a: i8, b: u8, c: i16, d: u16, e: i32, f: u32, g: f32) -> i32

export fn relay(x: i64, g: f32) -> i64 => i64(widen(i8(x), u8(x), i16(x), u16(x), i32(x), u32(x), g))
export fn total(a: i8, b: u8, c: i16, d: u16, e: i32, f: u32, g: f32, h: bool) -> f64 {
    return f64(a) + f64(b) + f64(c) + f64(d) + f64(e) + f64(f) + f64(g) + f64(h)
}
