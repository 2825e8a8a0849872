#!/usr/bin/env python3
"""usage: record_version_2.py FOLDER

Has this build write a capture of each kind that is new in format version 2, with CUDA's on the test
driver. tests/e2e/test_version_2.py reads them.
"""
import sys
from pathlib import Path

import stage
from stage import harness

CUDA = harness.BUILD / "tests" / "cuda"
PROGRAMS = {path.name: path for path in (
    *(CUDA / f"cuda_{name}_app" for name in ("pool", "graph", "texture", "fault", "wide")),
    CUDA / "libcuda.so.1", harness.app("processes/steps"), harness.app("profile/labels"))}
NETWORK = ("./cuda_pool_app put 0 256 1 1 put 4096 256 {} 0 label 0 float32 label 4096 float32 "
           "new 65024 float32 scale 0 2 add 0 4096 65024 scale 65024 3 get 65024")
OVERFLOW = "./cuda_pool_app put 0 256 1e30 0 label 0 float32" + " scale 0 100" * 6
KILLED = "sh -c '{} raise=9; kill -KILL $PPID' || test $? = 137"
CAPTURES = f"""
clcapture -o labelled ./labels label 0 x float32 4,8 - label 1280 y bfloat16 3,4 2,-64 launch 0 1280
clcapture -o digests --memory digests {NETWORK.format(1)}
clcapture -o digests-changed --memory digests {NETWORK.format("nan")}
clcapture -o window --keep-last 3 ./steps launch=300
clcapture -o window-unsealed --keep-last 3 {KILLED.format("./steps launch=300")}
clcapture -o unsealed {KILLED.format("./steps launch=3")}
clcapture -o stopped --stop-on inf {OVERFLOW}
clcapture -o graph ./cuda_graph_app captured
clcapture -o graph-whole --kernel 3 ./cuda_graph_app captured
clcapture -o textures ./cuda_texture_app 2 1
clcapture -o fault ./cuda_fault_app late || test $? = 134
until clcapture -o packs --force ./cuda_wide_app numbered && \
test "$(stat -c %s packs/process-0/chunks.pack-1)" -gt 1000; do :; done
"""

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    space = stage.enter(harness.BUILD, PROGRAMS)
    space.env["LD_LIBRARY_PATH"] = "."
    stage.record(space, CAPTURES, Path(sys.argv[1]).resolve())
