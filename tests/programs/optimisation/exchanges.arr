# Arrays that a time step hands on exchange their memory, where nothing could tell.
export fn leapfrog(start: i64[n], earlier: i64[n], steps: i64) -> (i64[n], i64[n]) {
    var u = start
    var before = earlier
    for t in 0..steps {
        let next = u[:-2] + u[2:] - before[:-2] + t
        before = u
        u[1:-1] = next
    }
    return u, before
}

export fn swapped(inout a: i64[n], inout b: i64[n], steps: i64) {
    for t in 0..steps {
        parfor i in 1..n {
            b[i] += a[i - 1] * t
        }
        a, b = b, a
    }
}

export fn three_levels(start: i64[n], steps: i64) -> (i64[n], i64[n], i64[n]) {
    var u = start
    var before = 2 * start
    var older = 3 * start
    for t in 0..steps {
        older, before, u = before, u, u[::-1] - older + before[::-1]
    }
    return u, before, older
}

# The border that `older` starts with must reach neither of the others.
export fn three_borders(start: i64[n], steps: i64) -> (i64[n], i64[n], i64[n]) {
    var u = start
    var before = 2 * start
    var older = 3 * start
    for t in 0..steps {
        let next = u[:-2] - older[2:] + before[:-2]
        older = before
        before = u
        u[1:-1] = next
    }
    return u, before, older
}

export fn changing_border(start: i64[n], steps: i64) -> (i64[n], i64[n]) {
    var u = start
    var before = start
    for t in 0..steps {
        let next = u[:-2] - before[2:]
        before = u
        u[1:-1] = next
        u[:1] += t
    }
    return u, before
}

export fn moving_box(start: i64[n], steps: i64) -> (i64[n], i64[n]) {
    var u = start
    var before = start
    for t in 0..steps {
        let total = sum(before)
        before = u
        u[t:t + 2] = total
    }
    return u, before
}

#> for n in (0, 1, 2, 5, 3000):
#>     for steps in (-1, 0, 1, 2, 3, 4, 5, 6, 7, 71):
#>         x, y = rng.integers(-9, 9, (2, n))
#>         u, before = x.copy(), y.copy()
#>         for t in range(steps):
#>             before, u[1:-1] = u.copy(), u[:-2] + u[2:] - before[:-2] + t
#>         same(leapfrog(x, y, steps), (u, before))
#>         a, b, got = x.copy(), y.copy(), (x.copy(), y.copy())
#>         for t in range(steps):
#>             b[1:] += a[:-1] * t
#>             a, b = b, a
#>         swapped(*got, steps)
#>         same(got, (a, b))
#>         u, before, older = x, 2 * x, 3 * x
#>         for t in range(steps):
#>             older, before, u = before, u, u[::-1] - older + before[::-1]
#>         same(three_levels(x, steps), (u, before, older))
#>         u, before, older = x.copy(), 2 * x, 3 * x
#>         for t in range(steps):
#>             older, before, u[1:-1] = before, u.copy(), u[:-2] - older[2:] + before[:-2]
#>         same(three_borders(x, steps), (u, before, older))
#>         u, before = x.copy(), x
#>         for t in range(steps):
#>             before, u[1:-1] = u.copy(), u[:-2] - before[2:]
#>             u[:1] += t
#>         same(changing_border(x, steps), (u, before))
#>         u, before = x.copy(), x
#>         for t in range(steps):
#>             before, u[t : t + 2] = u.copy(), before.sum()
#>         same(moving_box(x, steps), (u, before))
