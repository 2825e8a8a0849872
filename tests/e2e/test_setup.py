"""What a fresh machine depends on: the lists of packages, and tests/install.sh with no conda."""
import re
import shutil

import harness


class Setup(harness.TestCase):
    def test_the_list_for_a_build_has_all_that_cmake_requires(self):
        scripts = [*harness.ROOT.glob("cmake/*.cmake"), *harness.ROOT.glob("*/CMakeLists.txt")]
        required = {package for script in scripts for package in
                    re.findall(r"^clc_require\(\S+ \S+ ([^\s)]+)", script.read_text(), re.M)}
        listed = set((harness.ROOT / "tests/packages/build.txt").read_text().split())
        self.assertIn("libpng-dev", required)
        self.assertEqual((required | {"libdw-dev", "libunwind8", "make"}) - listed, set())

    def install_conda(self, micromamba):
        """In a copy of the script, with no conda client on PATH."""
        for folder in ("tests", "bin"):
            (self.dir / folder).mkdir()
        shutil.copy(harness.ROOT / "tests/install.sh", self.dir / "tests")
        for tool in ("cat", "chmod", "dirname", "mkdir", "mv", "rm", "sha256sum"):
            (self.dir / "bin" / tool).symlink_to(shutil.which(tool))
        return self.command("tests/install.sh", "conda", status=1,
                            env={"PATH": self.dir / "bin", "CLC_MICROMAMBA": micromamba}).stderr

    def test_a_micromamba_that_cannot_be_had(self):
        self.assertRegex(self.install_conda("absent"), "cannot get micromamba.*CLC_MICROMAMBA")

    def test_another_micromamba_is_not_run(self):
        (self.dir / "other").write_text("#!/bin/sh\n: >ran\n")
        self.assertIn("does not have the SHA-256", self.install_conda("other"))
        self.assertFalse((self.dir / "ran").exists())
        self.assertFalse((self.dir / ".deps/micromamba/micromamba").exists())


if __name__ == "__main__":
    harness.main()
