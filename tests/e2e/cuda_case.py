"""What the CUDA tests share. They run on the test driver, or with CLC_CUDA=gpu on a real GPU."""
import os
import struct

from harness import BUILD, TestCase

FOLDER = BUILD / "tests" / "cuda"
APP = FOLDER / "cuda_app"
ON_GPU = os.environ.get("CLC_CUDA") == "gpu"
SCALE, SYMBOL = "demo::scale", "_ZN4demo5scaleEPff"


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
