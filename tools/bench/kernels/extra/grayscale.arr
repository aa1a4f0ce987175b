# The luma of an interleaved RGB image, in fixed point.
export fn grayscale(rgb: u8[h, w, 3]) -> u8[h, w] {
    let wide = u16(rgb)
    return u8((77 * wide[..., 0] + 150 * wide[..., 1] + 29 * wide[..., 2]) >> 8)
}

export fn grayscale_broadcast(rgb: u8[h, w, 3]) -> u8[h, w] => u8(sum(u16(rgb) * [77, 150, 29], axis=2) >> 8)

export fn grayscale_comprehension(rgb: u8[h, w, 3]) -> u8[h, w] {
    return [
        u8((77 * i32(rgb[i, j, 0]) + 150 * i32(rgb[i, j, 1]) + 29 * i32(rgb[i, j, 2])) >> 8)
        for i in 0..h, j in 0..w
    ]
}
