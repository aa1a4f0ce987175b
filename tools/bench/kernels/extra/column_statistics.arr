# The mean, standard deviation, least and greatest value of each column of a table.
export fn column_statistics(x: f64[n, d]) -> (f64[d], f64[d], f64[d], f64[d]) {
    return mean(x, axis=0), std(x, axis=0), min(x, axis=0), max(x, axis=0)
}

export fn column_statistics_comprehension(x: f64[n, d]) -> (f64[d], f64[d], f64[d], f64[d]) {
    return [(mean(x[:, j]), std(x[:, j]), min(x[:, j]), max(x[:, j])) for j in 0..d]
}

export fn column_statistics_loops(x: f64[n, d]) -> (f64[d], f64[d], f64[d], f64[d]) {
    var sums = zeros(f64[d])
    var least = full(f64[d], inf)
    var most = full(f64[d], -inf)
    parfor i in 0..n {
        sums += x[i]
        least = min(least, x[i])
        most = max(most, x[i])
    }
    let means = sums / n
    var squares = zeros(f64[d])
    parfor i in 0..n {
        squares += (x[i] - means) ** 2
    }
    return means, sqrt(squares / n), least, most
}
