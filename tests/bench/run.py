#!/usr/bin/env python3
"""Measures clcapture against native runs and against Intel's OpenCL Intercept Layer.

Each round runs every variant once, one after another; a figure is the median of the rounds, with
their range. A run's time lasts until its output is complete, and that output is then deleted.
"""
import argparse
import pathlib

import gpu
import overhead
import runs
import scale

USUAL = [overhead.start, overhead.calls, overhead.tiny, overhead.small, overhead.lookup,
         overhead.stencil, overhead.sparse, overhead.kernel_times, overhead.clblast,
         overhead.clpeak,
         scale.growth, scale.memory, scale.opening, scale.streaming, scale.tracing,
         scale.profile, scale.queues]
ON_GPU = [gpu.gpu_small, gpu.gpu_lookup, gpu.gpu_large_lookup, gpu.gpu_stencil, gpu.gpt2]
BY_NAME = {function.__name__: function for function in [*USUAL, *ON_GPU]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"of {', '.join(BY_NAME)}; default: those before gpu_small")
    parser.add_argument("--build", default=pathlib.Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--peer", metavar="LIBRARY", help="the Intercept Layer's libOpenCL.so")
    parser.add_argument("--loader", default="/usr/lib/x86_64-linux-gnu/libOpenCL.so.1",
                        help="the real loader, which the peer forwards to")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--short", action="store_true", help="one round, with no warm-up")
    options = parser.parse_args()
    for name in set(options.names) - set(BY_NAME):
        parser.error(f"there is no workload '{name}'")
    bench = runs.Bench(options)
    try:
        for function in [BY_NAME[name] for name in options.names] or USUAL:
            print(function.__name__, flush=True)
            bench.repeat(lambda: function(bench))
    finally:
        bench.close()


if __name__ == "__main__":
    main()
