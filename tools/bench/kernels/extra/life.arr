# Generations of Conway's game of life on a torus.
export fn life(start: u8[h, w], steps: i64) -> u8[h, w] {
    var cells = start
    for t in 0..steps {
        let rows = roll(cells, 1) + cells + roll(cells, -1)
        let neighbours = roll(rows, 1, axis=1) + rows + roll(rows, -1, axis=1) - cells
        cells = u8((neighbours == 3) | (neighbours == 2) & (cells == 1))
    }
    return cells
}

export fn life_comprehension(start: u8[h, w], steps: i64) -> u8[h, w] {
    var cells = start
    for t in 0..steps {
        cells = [
            lives(cells[i, j], sum(cells[(i + p) % h, (j + q) % w] for p in -1..2, q in -1..2) - cells[i, j])
            for i in 0..h, j in 0..w
        ]
    }
    return cells
}

export fn life_loops(start: u8[h, w], steps: i64) -> u8[h, w] {
    var cells = start
    for t in 0..steps {
        let old = cells
        parfor i in 0..h, j in 0..w {
            var count: u8 = 0
            for p in -1..2, q in -1..2 {
                count += old[(i + p) % h, (j + q) % w]
            }
            cells[i, j] = lives(old[i, j], count - old[i, j])
        }
    }
    return cells
}

fn lives(cell, neighbours) => u8(neighbours == 3 or neighbours == 2 and cell == 1)
