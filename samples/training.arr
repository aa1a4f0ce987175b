# A network with one hidden layer, fitted by least squares.

# The loss and its gradients, summed over the rows, so that those of several batches add up.
export fn gradients(
    x: f32[n, d], y: f32[n], inner: f32[d, h], outer: f32[h],
) -> (loss: f32, of_inner: f32[d, h], of_outer: f32[h]) {
    let hidden = tanh(x @ inner)
    let error = hidden @ outer - y
    let behind = 2 * error[:, none] * outer * (1 - hidden * hidden)
    return sum(error * error), x.T @ behind, 2 * (error @ hidden)
}

export fn descend(inout weights: f32[n], gradient: f32[n], rate: f32) {
    weights -= rate * gradient
}

# Examples of a function to learn, and weights to start from.
export fn make_problem(n: i64, d: i64, count: i64) -> (x: f32[n, d], y: f32[n], weights: f32[count]) {
    let x = normal(f32[n, d], 1)
    return x, tanh(x @ normal(f32[d], 2) / 4), normal(f32[count], 3) / 8
}
