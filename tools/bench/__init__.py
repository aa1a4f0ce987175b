"""The benchmark: arrayc beside its peers and the limits of the hardware. Run it with tools/bench/run."""
