# The random numbers are those of docs/random.md, which must never change.
import "../../../compiler/prelude/random.arr"

export fn block(c: u64[4], k: u64[2]) -> (u64, u64, u64, u64) => philox((c[0], c[1], c[2], c[3]), (k[0], k[1]))
export fn numbers<T: f32 | f64>(n: i64, seed: i64, s: i64) -> (T[n, 2], T[n, 2], T) {
    return uniform(T[n, 2], seed, stream=s), normal(T[n, 2], seed, stream=s), uniform(T, seed, stream=s)
}

# The known answers that come with Random123.
#> same(block([0] * 4, [0] * 2), (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8))
#> same(block([0xFFFFFFFF] * 4, [0xFFFFFFFF] * 2), (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD))
#> same(block([0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344], [0xA4093822, 0x299F31D0]),
#>      (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1))
#> halves = lambda v: [v % 2**32, v % 2**64 >> 32]
#> def normals(u, v):
#>     return np.stack([np.sqrt(-2 * np.log(u)) * f(2 * np.pi * v) for f in (np.cos, np.sin)], 1)
#> for seed, stream in [(0, 0), (-5, 2**40 + 3)]:
#>     words = np.uint64([block([b, 0, *halves(stream)], halves(seed)) for b in range(50)]).reshape(-1, 2)
#>     u, z, first = numbers_f32(100, seed, stream)
#>     same((u, first), ((words >> 8) / 2**24, u[0, 0]))
#>     close(z, normals((words[:, 0] + 0.5) / 2**32, (words[:, 1] >> 8) / 2**24))
#>     bits = ((words[:, 1] << 32 | words[:, 0]) >> 11).reshape(-1, 2)
#>     u, z, first = numbers_f64(50, seed, stream)
#>     same((u, first), (bits / 2**53, u[0, 0]))
#>     close(z, normals((bits[:, 0] + 0.5) / 2**53, bits[:, 1] / 2**53))
