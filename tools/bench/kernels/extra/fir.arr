# A FIR filter, where its window lies inside the signal.
export fn fir(x: f32[n], taps: f32[k]) -> f32[n - k + 1] {
    return [sum(taps[j] * x[i + j] for j in 0..k) for i in 0..n - k + 1]
}

export fn fir_windows(x: f32[n], taps: f32[k]) -> f32[n - k + 1] => [x[i:i + k] @ taps for i in 0..n - k + 1]

export fn fir_arrays(x: f32[n], taps: f32[k]) -> f32[n - k + 1] {
    var y = zeros(f32[n - k + 1])
    for j in 0..k {
        y += taps[j] * x[j:j + n - k + 1]
    }
    return y
}

export fn fir_loops(x: f32[n], taps: f32[k]) -> f32[n - k + 1] {
    var y = zeros(f32[n - k + 1])
    for i in 0..n - k + 1, j in 0..k {
        y[i] += taps[j] * x[i + j]
    }
    return y
}
