# Binary search.

# The order of `sort`, which puts NaN last.
fn sorts_before(a, b) => (a < b) | ((b != b) & (a == a))

# How many leading elements pass the test. The steps depend on the length alone, so the lanes of a vector stay together.
fn count_leading(sorted, passes) -> i64 {
    var low = 0
    var rest = len(sorted)
    while rest > 0 {
        let half = rest >> 1
        low += where(passes(sorted[low + half]), rest - half, 0)
        rest = half
    }
    return low
}

fn search_left(sorted, value) => count_leading(sorted, fn(element) => sorts_before(element, value))
fn search_right(sorted, value) => count_leading(sorted, fn(element) => not sorts_before(value, element))
