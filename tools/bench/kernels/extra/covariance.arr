# The sample covariance of the columns of a table.
export fn covariance(x: f64[n, d]) -> f64[d, d] {
    let centred = x - mean(x, axis=0)
    return centred.T @ centred / (n - 1)
}

export fn covariance_comprehension(x: f64[n, d]) -> f64[d, d] {
    let means = [mean(x[i, j] for i in 0..n) for j in 0..d]
    return [sum((x[i, p] - means[p]) * (x[i, q] - means[q]) for i in 0..n) / (n - 1) for p in 0..d, q in 0..d]
}

export fn covariance_loops(x: f64[n, d]) -> f64[d, d] {
    let means = mean(x, axis=0)
    var sums = zeros(f64[d, d])
    parfor i in 0..n {
        let centred = x[i] - means
        sums += outer(centred, centred)
    }
    return sums / (n - 1)
}
