"""Runs the ufuncs of wheel/geometry.arr on a Dask cluster of two processes.

arrayc wheel/geometry.arr --python -o geometry.so && python cluster.py
"""

import os

import dask.array as da
import geometry
import numpy as np
import xarray as xr
from dask.distributed import Client, LocalCluster

WORKERS = 2


def main() -> None:
    # Each worker runs one task at a time, and that task has the worker's share of the cores.
    share = max(len(os.sched_getaffinity(0)) // WORKERS, 1)
    with (
        LocalCluster(n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        client.run(geometry.set_threads, share)
        vectors = da.random.default_rng(0).normal(size=(400_000, 3), chunks=(50_000, 3))

        # A ufunc of a Dask array is a Dask array. Its core axes must be whole in each chunk.
        units = geometry.normalize(vectors)
        lengths = geometry.length(geometry.length(units[:, 0], units[:, 1]), units[:, 2])
        print("unit lengths:", np.allclose(lengths.compute(), 1))

        labelled = xr.DataArray(vectors, dims=("point", "axis"))
        cores = [["axis"]]
        turned = xr.apply_ufunc(
            geometry.normalize, labelled, input_core_dims=cores, output_core_dims=cores, dask="parallelized"
        )
        print("xarray agrees:", np.array_equal(turned.values, units.compute()))
        print("processes:", len(set(client.run(os.getpid).values()) - {os.getpid()}))


if __name__ == "__main__":
    main()
