# A second-order IIR filter on each of many channels, whose samples are interleaved. a[0] is 1.
export fn iir(x: f32[n, c], b: f32[3], a: f32[3]) -> f32[n, c] {
    var y = zeros(f32[n, c])
    var first = zeros(f32[c])
    var second = zeros(f32[c])
    for t in 0..n {
        y[t] = b[0] * x[t] + first
        first = b[1] * x[t] - a[1] * y[t] + second
        second = b[2] * x[t] - a[2] * y[t]
    }
    return y
}

export fn iir_loops(x: f32[n, c], b: f32[3], a: f32[3]) -> f32[n, c] {
    var y = zeros(f32[n, c])
    parfor channel in 0..c {
        var first: f32 = 0
        var second: f32 = 0
        for t in 0..n {
            let sample = x[t, channel]
            let filtered = b[0] * sample + first
            first = b[1] * sample - a[1] * filtered + second
            second = b[2] * sample - a[2] * filtered
            y[t, channel] = filtered
        }
    }
    return y
}
