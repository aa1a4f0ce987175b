# A call that fails gives back its temporaries, and one that finds no memory says so.
export fn late(x: f64[n], at: i64) -> f64 {
    let order = argsort(x)
    let kept = cumsum(x[x >= 0])
    return sum(sort(x[order[:i]])[at] for i in n - 2..n) + kept[at]
}
export fn huge(n: i64, i: i64) -> f64 {
    var a = zeros(f64[n, n])
    a[i] = 1
    return sum(sort(a))
}

#> import resource
#> x, peak = np.zeros(200_000), lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
#> for round in range(120):
#>     before = peak() if round <= 20 else before
#>     fails("INDEX", late, x, len(x))
#> assert peak() - before < 50_000
#> fails("MEMORY", huge, 2**24, 0); fails("MEMORY", huge, 2**40, 0)
#> same(huge(3, 0), 3)
