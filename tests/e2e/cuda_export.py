"""Exports of launches that only a real GPU runs."""
import os
from concurrent.futures import ThreadPoolExecutor

from cuda_case import built
from harness import PYTHON, ROOT, TestCase, main


class Exports(TestCase):
    runtimes = ()

    def check(self, *argv, name="capture"):
        """One launch of each kernel."""
        def run(launch):
            folder = self.dir / f"{name}-{launch}"
            self.command("clinspect", "export", path, "--kernel", launch, "--format", "c", "-o",
                         folder)
            self.command("cc", "main.c", "-ldl", "-lm", cwd=folder)
            self.assertIn(": match", self.command("./a.out", cwd=folder).stdout)
            self.command("rm", "-r", folder)
        path = self.capture(*argv, name=name, options=["--python"] * (argv[0] == PYTHON)).path
        launches = {row["kernel"]: row["id"] for row in self.launches(path)}
        self.assertTrue(launches)
        with ThreadPoolExecutor(min(4, os.cpu_count())) as pool:
            list(pool.map(run, launches.values()))

    def test_ways_to_launch(self):
        for case in "clusters", "attributes", "cooperative", "shared", "tensor_maps", "stack":
            with self.subTest(case):
                self.check(built("launches"), case, name=case)

    def test_variables(self):
        self.check(built("variables"))

    def test_pytorch(self):
        self.check(PYTHON, ROOT / "tests" / "cuda" / "frameworks.py", "transformer")

    def test_triton(self):
        self.check(PYTHON, ROOT / "tests" / "cuda" / "frameworks.py", "triton")

    def test_cupy(self):
        self.check(PYTHON, ROOT / "tests" / "cuda" / "frameworks.py", "cupy")


if __name__ == "__main__":
    main()
