import "weights.arr"

# Blurs down the columns, and leaves out the first and the last row.
export fn blur(image: f32[h, w]) -> f32[h - 2, w] => OWN * image[1:-1] + NEIGHBOUR * (image[:-2] + image[2:])
