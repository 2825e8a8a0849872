"""examples/regression, as a user's project would use clcapture_add_test()."""
import shutil

import harness
from test_outputs import tree


class Regression(harness.TestCase):
    def test_a_changed_kernel_fails_ctest(self):
        self.command("cmake", "--install", harness.BUILD, "--prefix", self.dir / "installed")
        source = self.dir / "my project"
        for folder in ("regression", "solver"):
            shutil.copytree(harness.ROOT / "examples" / folder, source / folder,
                            ignore=shutil.ignore_patterns("golden"))
        self.command("cmake", "-S", source / "regression", "-B", "build", "-G", "Ninja",
                     f"-DCMAKE_PREFIX_PATH={self.dir / 'installed'}")
        self.command("cmake", "--build", "build")

        def ctest(status, name="plate"):
            return self.command("ctest", "--output-on-failure", "-R", f"^{name}$", status=status,
                                cwd=self.dir / "build").stdout

        def update(status=0):
            result = self.command("cmake", "--build", "build", "--target", "plate.update",
                                  status=status)
            return result.stdout + result.stderr
        self.assertIn("--target plate.update", ctest(8))
        update()
        ctest(0)
        golden = source / "regression" / "golden"
        (golden / "notes.txt").write_text("mine")
        recorded = tree(golden)
        self.assertIn("is up to date", update())

        kernel = source / "solver" / "jacobi.cl"
        text = kernel.read_text()
        kernel.write_text("this does not compile")
        update(status=1)
        self.assertEqual(tree(golden), recorded)

        kernel.write_text(text.replace("0.25f", "0.26f"))
        self.assertRegex(ctest(8), r"(?s)launch 0 \(jacobi\): culprit.*\+ +next\[i\] = 0.26f")
        self.assertTrue((self.dir / "build" / "plate.results" / "junit.xml").exists())
        self.assertRegex(update(), r"(?s)- jacobi next .*\+ read-back of jacobi next ")
        self.assertEqual((golden / "notes.txt").read_text(), "mine")
        ctest(0)

        with open(source / "regression" / "CMakeLists.txt", "a") as project:
            project.write("clcapture_add_test(NAME ends COMMAND solver --size 32 --steps 20\n"
                          "  GOLDEN data/ends TRIM RESULTS)\n")
        self.command("cmake", "build")
        self.command("cmake", "--build", "build", "--target", "ends.update")
        self.assertEqual(len(self.launches(source / "regression" / "data" / "ends")), 1)
        kernel.write_text(text.replace("0.25f", "0.13f * 2"))
        ctest(0, "ends")
        kernel.write_text(text)
        self.assertIn("read-back", ctest(8, "ends"))


if __name__ == "__main__":
    harness.main()
