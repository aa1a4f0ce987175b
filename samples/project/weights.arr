# The weights of a pixel's own row, and of the rows above and below it.
const OWN = 0.5
const NEIGHBOUR = 0.25
