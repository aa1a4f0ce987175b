# Random numbers. docs/random.md fixes what they are, and that must never change.

const LOW_WORD = 0xffff_ffff

# Philox4x32-10, of Salmon, Moraes, Dror and Shaw. Each word is the low half of a u64, whose high half is ignored, so
# that a vector of products needs no shuffles.
fn philox(counter, key) {
    var a, b, c, d = counter
    var first_key, second_key = key
    for _ in 0..10 {
        let p, q = (a & LOW_WORD) * 0xd251_1f53, (c & LOW_WORD) * 0xcd9e_8d57
        a, b, c, d = q >> 32 ^ b ^ first_key, q, p >> 32 ^ d ^ second_key, p
        first_key += 0x9e37_79b9
        second_key += 0xbb67_ae85
    }
    return a & LOW_WORD, b & LOW_WORD, c & LOW_WORD, d & LOW_WORD
}

fn random_block(seed: i64, stream: i64, block: i64) {
    return philox((u64(block), u64(block) >> 32, u64(stream), u64(stream) >> 32), (u64(seed), u64(seed) >> 32))
}

fn top_24_bits(word) => f32(i32(word >> 8))
fn top_53_bits(low, high) => f64(i64(high << 21 | low >> 11))

fn uniform_f32(seed: i64, stream: i64, position: i64) -> f32 {
    let a, b, c, d = random_block(seed, stream, position >> 2)
    let even = position & 1 == 0
    return top_24_bits(where(position & 2 == 0, where(even, a, b), where(even, c, d))) * 2.0 ** -24
}

fn uniform_f64(seed: i64, stream: i64, position: i64) -> f64 {
    let a, b, c, d = random_block(seed, stream, position >> 1)
    let even = position & 1 == 0
    return top_53_bits(where(even, a, c), where(even, b, d)) * 2.0 ** -53
}

# Box and Muller's pair is a cosine and a sine, which is the cosine of a quarter turn less.
fn box_muller(u, turns, position: i64) => sqrt(-2 * log(u)) * cos(2 * pi * (turns - where(position & 1 == 0, 0.0, 0.25)))

fn normal_f32(seed: i64, stream: i64, position: i64) -> f32 {
    let a, b, c, d = random_block(seed, stream, position >> 2)
    let first = position & 2 == 0
    return box_muller((f32(u32(where(first, a, c))) + 0.5) * 2.0 ** -32, top_24_bits(where(first, b, d)) * 2.0 ** -24, position)
}

fn normal_f64(seed: i64, stream: i64, position: i64) -> f64 {
    let a, b, c, d = random_block(seed, stream, position >> 1)
    return box_muller((top_53_bits(a, b) + 0.5) * 2.0 ** -53, top_53_bits(c, d) * 2.0 ** -53, position)
}
