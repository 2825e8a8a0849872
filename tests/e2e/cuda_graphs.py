"""Graphs and processes that only a real GPU can run."""
from cuda_case import built
from harness import PYTHON, ROOT, TestCase, main

SOURCES = ROOT / "tests" / "cuda"


class Case(TestCase):
    runtimes = ()

    def unchanged(self, *argv, **options):
        """Captures a program, which must print the lines that it prints without us."""
        with self.start(*argv) as alone:
            result = self.capture(*argv, **options)
            expected = alone.communicate()[0]
        self.assertEqual(sorted(result.stdout.splitlines()), sorted(expected.splitlines()))
        self.assertTrue(expected)
        return result.path


class Graphs(Case):
    @classmethod
    def setUpClass(cls):
        cls.app = built("graphs")

    def test_branches_that_wait_for_each_other(self):
        path = self.unchanged(self.app, "meeting")
        self.assertEqual([row["whole"] for row in self.launches(path)], [False] * 4)
        self.assert_all_match(path, "--kernel", 0, count=1)

    def test_programmatic_edges_and_memory_nodes(self):
        self.assert_all_match(self.unchanged(self.app, "dependent"), count=6)

    def test_a_limit_that_was_lowered_since(self):
        self.assert_all_match(self.unchanged(self.app, "shared"), count=1)

    def test_a_launch_from_the_device_is_marked(self):
        path = self.unchanged(self.app, "from_device")
        self.assertIn("from the device", self.replay(path, status=2)[0]["reason"])
        self.command("cldiff", path, path, status=2)

    def test_a_kernel_that_launches_another_is_marked(self):
        self.command("nvcc", "-arch=native", "-rdc=true", SOURCES / "children.cu", "-o", "app")
        path = self.unchanged("./app")
        self.assertIn("launches kernels from the device", self.command("clinspect", path).stdout)
        self.assert_all_match(path, count=1)

    def test_the_example(self):
        result = self.capture(PYTHON, ROOT / "examples" / "decode" / "decode.py", status=1)
        fault = self.json("clinspect", result.path)["fault"]
        row, = self.launches(result.path, "--kernel", fault["id"])
        self.assertEqual((row["kernel"], row["graph_run"]), ("append", 500))
        self.replay(result.path, "--kernel", row["id"], status=3)
        self.assert_all_match(result.path, "--kernel", row["id"] - 4, count=1)


class Processes(Case):
    def processes(self, path):
        return {row["process"] for row in self.launches(path)}

    def test_workers_of_a_data_loader(self):
        path = self.unchanged(PYTHON, SOURCES / "processes.py", "loader")
        self.assertEqual(len(self.processes(path)), 1)
        self.assert_all_match(path)

    def test_a_shared_tensor(self):
        path = self.unchanged(PYTHON, SOURCES / "processes.py", "shared")
        self.assertEqual(len(self.processes(path)), 2)
        self.assert_all_match(path)

    def test_torchrun(self):
        path = self.unchanged("torchrun", "--standalone", "--local-addr=127.0.0.1",
                              "--nproc-per-node=2", SOURCES / "processes.py", "ranks")
        self.assertEqual(len(self.processes(path)), 2)
        self.assert_all_match(path)


if __name__ == "__main__":
    main()
