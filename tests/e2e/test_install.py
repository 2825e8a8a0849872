"""A clone, built with clang, then installed and packaged. The clone and its build are deleted
before anything installed runs."""
# labels: long
import os
import re
import shlex
import shutil

import harness
from python_case import SCRIPTS

# Optimising would double the time that this takes.
QUICK = ("-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0")
# Each launch adds 2 * i to element i, and the first starts from zeros.
FIRST_LAUNCH = "0 scale_add: out 63/256 in 0/256\n"
HEADERS = """
#include <clcapture/markers.h>
#include <clcapture/tracer.h>
int main(void) { clcapture_mark("here"); return 0; }
"""


class Install(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        work = cls.work = cls.shared_workspace()
        work.env["CMAKE_BUILD_PARALLEL_LEVEL"] = str(os.cpu_count())
        # A repository of the working tree, so that what is not committed yet is tested too.
        git = ("git", "--git-dir", work.dir / "origin", "--work-tree", harness.ROOT,
               "-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false")
        work.command("git", "init", "--bare", "-b", "main", "origin")
        work.command(*git, "add", "-A", cwd=harness.ROOT)
        work.command(*git, "commit", "-m", "Test", cwd=harness.ROOT)
        cls.url = (work.dir / "origin").as_uri()

        work.command("git", "clone", cls.url, "clone")
        work.command("cmake", "-S", "clone", "-B", "clone/build", *QUICK, "-DCLC_WERROR=ON",
                     "-DCMAKE_C_COMPILER=clang", "-DCLC_BUILD_TESTS=OFF")
        work.command("cmake", "--build", "clone/build", timeout=500)
        work.command("cmake", "--install", "clone/build", "--prefix", work.dir / "first")
        work.command("cpack", "--config", "clone/build/CPackConfig.cmake", "-B", work.dir)
        cls.install_with_pip(work)
        shutil.rmtree(work.dir / "clone")
        cls.prefix = (work.dir / "first").rename(work.dir / "moved here")
        cls.sample = work.capture(harness.app("basic"), 1).path

    @classmethod
    def install_with_pip(cls, work):
        """Each way takes the finished build, since a build of its own would take a minute."""
        pip = (harness.PYTHON, "-m", "pip", "--isolated", "--no-cache-dir")
        options = ("--no-index", "--no-deps", "--no-build-isolation",
                   f"--config-settings=build={work.dir / 'clone/build'}")
        work.command(*pip, "wheel", *options, "./clone")
        work.command(*pip, "install", *options, "--target", "from-git", f"git+{cls.url}")

    def assert_package_works(self, python, folder, prefix):
        """No command of ours is on PATH."""
        script = ("import clcapture, sys; launch = clcapture.open(sys.argv[1]).launch(0); "
                  "print(launch.run(factor=5).outputs['out'][3], clcapture._installation.prefix())")
        result = self.command(python, "-c", script, self.sample,
                              env={"PYTHONPATH": folder, "PATH": os.defpath})
        self.assertEqual(result.stdout, f"15 {prefix}\n")

    def test_pip_from_a_wheel_of_the_checkout(self):
        [wheel] = self.work.dir.glob("*.whl")
        self.command(harness.PYTHON, "-m", "venv", "--without-pip", "--system-site-packages",
                     "venv")
        self.command("venv/bin/python", "-m", "pip", "--isolated", "install", "--no-index", wheel)
        self.assert_package_works("venv/bin/python", None, self.dir / "venv")
        self.assert_works(self.dir / "venv", "libexec")

    def test_pip_from_a_git_url(self):
        folder = self.work.dir / "from-git"
        self.assert_package_works(harness.PYTHON, folder, folder)
        self.assert_works(folder, "libexec")

    def assert_works(self, prefix, libraries="lib"):
        self.env["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.defpath}"
        result = self.capture("sh", "-c", '"$0" 2 && cat /proc/$$/maps', harness.app("basic"))
        self.assertIn(f"{prefix}/{libraries}/clcapture/", result.stdout)
        self.assert_all_match(result.path, count=2)
        self.capture(harness.app("basic"), 2, 3, name="other")
        self.command("cldiff", "capture", "capture")
        self.command("cldiff", "capture", "other", status=1)
        self.assertTrue((prefix / "share/man/man1/clcapture.1").exists())
        result = self.capture(harness.PYTHON, SCRIPTS / "bare.py", name="py", options=["--python"])
        self.assertIn("bare.py", self.launches(result.path)[0]["place"])

    def test_moved_tree(self):
        self.assert_works(self.prefix)

    def test_tarball(self):
        [tarball] = self.work.dir.glob("*.tar.gz")
        self.command("tar", "-xf", tarball, "--strip-components=1")
        self.assert_works(self.dir)

    def test_debian_package(self):
        [package] = self.work.dir.glob("*.deb")
        depends = self.command("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("libc6", "ocl-icd-libopencl1", "libpng16"):
            self.assertIn(name, depends)
        self.command("dpkg-deb", "--extract", package, self.dir)
        self.assert_works(self.dir / "usr")
        self.assert_package_works(harness.PYTHON, self.dir / "usr/lib/python3/dist-packages",
                                  self.dir / "usr")

    def build_example(self, *options):
        shutil.copytree(harness.ROOT / "examples" / "reader", self.dir / "source")
        self.command("cmake", "-S", "source", "-B", "build", *QUICK, *options)
        self.command("cmake", "--build", "build", "--target", "reader", "-j", os.cpu_count())
        self.assertEqual(self.command("build/reader", self.sample).stdout, FIRST_LAUNCH)

    def test_find_package(self):
        self.build_example(f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_fetch_content(self):
        self.build_example(f"-DCLCAPTURE_REPOSITORY={self.url}", "-DCMAKE_C_COMPILER=clang")
        # A test of the user's builds only the command, which is of no use without these.
        commands = self.command("ninja", "-C", "build", "-t", "commands", "clcapture").stdout
        for library in self.prefix.glob("lib/clcapture/**/*.so*"):
            if not library.is_symlink():
                self.assertIn(f"/{library.relative_to(self.prefix)} ", commands)

    def test_headers_through_cmake(self):
        (self.dir / "headers.c").write_text(HEADERS)
        (self.dir / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.18)\nproject(user C)\n"
            "find_package(clcapture REQUIRED)\nadd_executable(headers headers.c)\n"
            "target_link_libraries(headers clcapture::markers clcapture::tracer)\n"
            "add_library(tracer MODULE tracer.c)\n"
            "target_link_libraries(tracer clcapture::tracer)\n")
        shutil.copy(harness.ROOT / "examples/tracer/tracer.c", self.dir)
        self.command("cmake", "-B", "build", *QUICK, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.command("cmake", "--build", "build")
        self.command("build/headers")
        result = self.command(self.prefix / "bin/clcapture", "--tracer", "build/libtracer.so",
                              harness.app("basic"))
        self.assertIn("largest buffer: 256 bytes", result.stderr)

    def test_pkg_config(self):
        (self.dir / "headers.c").write_text(HEADERS)
        (self.dir / "prefix").symlink_to(self.prefix)
        env = {"PKG_CONFIG_PATH": "prefix/lib/pkgconfig", "LD_LIBRARY_PATH": "prefix/lib"}
        for package, source, output in [
                ("clcapture", "headers.c", ""),
                ("clcapture-reader", harness.ROOT / "examples/reader/reader.c", FIRST_LAUNCH)]:
            flags = self.command("pkg-config", "--cflags", "--libs", package, env=env).stdout
            self.command("cc", source, *shlex.split(flags))
            self.assertEqual(self.command("./a.out", self.sample, env=env).stdout, output)

    def test_reader_exports_just_its_header_with_versions(self):
        header = (self.prefix / "include/clcapture/reader.h").read_text()
        symbols = self.command("nm", "-D", "--defined-only", "-j",
                               self.prefix / "lib/libclcapture-reader.so.1").stdout.split()
        self.assertEqual(
            {re.sub(r"@@CLCAPTURE_READER_\d+$", "(", symbol) for symbol in symbols
             if not symbol.startswith("CLCAPTURE_READER_")},
            set(re.findall(r"clcapture_\w+\(", header)))


if __name__ == "__main__":
    harness.main()
