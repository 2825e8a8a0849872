"""examples/regression, as a user's project would use clcapture_add_test()."""
import shutil

import harness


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

        def ctest(status):
            return self.command("ctest", "--output-on-failure", "-R", "^plate$", status=status,
                                cwd=self.dir / "build").stdout
        self.assertIn("golden", ctest(8))
        self.command("cmake", "--build", "build", "--target", "plate.update")
        ctest(0)
        kernel = source / "solver" / "jacobi.cl"
        kernel.write_text(kernel.read_text().replace("0.25f", "0.26f"))
        self.assertRegex(ctest(8), r"(?s)launch 0 \(jacobi\): culprit.*\+ +next\[i\] = 0.26f")
        self.assertTrue((self.dir / "build" / "plate.results" / "junit.xml").exists())


if __name__ == "__main__":
    harness.main()
