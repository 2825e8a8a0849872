"""What the CUDA tests share. They run on the test driver, or with CLC_CUDA=gpu on a real GPU."""
import fcntl
import hashlib
import os
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from harness import BUILD, ROOT, TestCase

FOLDER = BUILD / "tests" / "cuda"
APP = FOLDER / "cuda_app"
ON_GPU = os.environ.get("CLC_CUDA") == "gpu"
SCALE, SYMBOL = "demo::scale", "_ZN4demo5scaleEPff"


@cache
def own_folder():
    return tempfile.TemporaryDirectory()


def built(name, *options):
    """tests/cuda/NAME.cu as nvcc builds it, once for all tests that share CLC_PROGRAMS."""
    folder = Path(os.environ.get("CLC_PROGRAMS") or own_folder().name,
                  hashlib.sha256(repr((name, options)).encode()).hexdigest()[:16])
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / name).exists():
            subprocess.run(["nvcc", *(options or ["-arch=native"]), "-g",
                            ROOT / "tests" / "cuda" / f"{name}.cu", "-o", folder / name],
                           check=True)
    return folder / name


def ramp(factor):
    return struct.pack("256f", *(i * factor for i in range(256)))


class CudaCase(TestCase):
    runtimes = ()
    app = APP

    def setUp(self):
        super().setUp()
        if not ON_GPU:
            self.env["LD_LIBRARY_PATH"] = str(FOLDER)

    def scene(self, *words, name="capture", options=()):
        """Captures a scene of `app`, which must print what it prints without us."""
        alone = self.command(self.app, *words).stdout
        result = self.capture(self.app, *words, name=name, options=options)
        self.assertEqual(result.stdout, alone)
        return result.path

    def outcomes(self, path, *options, status):
        return [(row["status"], row.get("reason") or "")
                for row in self.replay(path, *options, status=status)]
