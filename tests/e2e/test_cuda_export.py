"""clinspect export --format c, for CUDA launches."""
# labels: gpu
import shutil

from cuda_case import FOLDER, CudaCase
from harness import main


class Exporting(CudaCase):
    def export(self, path, launch, status=0):
        shutil.rmtree(self.dir / "c", ignore_errors=True)
        return self.command("clinspect", "export", path, "--kernel", launch, "--format", "c",
                            "-o", "c", status=status).stderr

    def exported(self, path, launch, status=0):
        """Builds the program of a launch, and gives what it prints."""
        self.export(path, launch)
        self.command("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "main.c", "-ldl", "-lm",
                     cwd=self.dir / "c")
        return self.again(status=status)

    def again(self, *options, status=0):
        result = self.command("./a.out", *options, cwd=self.dir / "c", status=status)
        return result.stdout + result.stderr


class Scenes(Exporting):
    def test_each_kind_of_launch_matches(self):
        for scene, launches in (("hidden", (0, 1)), ("packed", (0,)), ("extended", (0, 3)),
                                ("mapped", (0,)), ("pinned", (0,)), ("variable", (1, 2))):
            path = self.scene(scene, name=scene)
            for launch in launches:
                with self.subTest(scene=scene, launch=launch):
                    self.assertIn(": match", self.exported(path, launch))

    def test_a_changed_result_is_named(self):
        self.exported(self.scene("plain"), 0)
        after = self.dir / "c" / "memory0-after.bin"
        data = bytearray(after.read_bytes())
        data[4 * 7] ^= 1
        after.write_bytes(data)
        self.assertIn("argument 0: differs in 1 of 256 elements; number 7", self.again(status=1))
        self.again("--rtol", 1e-5)
        self.assertIn("no such GPU", self.again("--device", "abacus", status=2))

    def test_it_builds_with_cmake_alone(self):
        self.export(self.scene("plain"), 1)
        self.command("cmake", "-S", "c", "-B", "b", "-DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON")
        self.command("cmake", "--build", "b")
        self.assertIn(": match", self.command("b/repro").stdout)

    def test_a_pool_is_checked_whole(self):
        self.app = FOLDER / "cuda_pool_app"
        path = self.scene("put", 0, 1024, 1, 1, "scale", 1024, 3, "get", 1024)
        self.assertIn("pool", self.export(path, 0))
        self.exported(path, 0)
        with open(self.dir / "c" / "memory0-after.bin", "r+b") as after:
            after.write(b"\1")
        self.assertIn("the rest of memory0: differs", self.again("--rtol", 1, status=2))
        for file in (self.dir / "c").glob("*.[ch]"):
            self.assertNotIn(str(self.dir), file.read_text())

    def test_a_fault_is_met_again(self):
        self.assertIn("error 700", self.exported(self.scene("faulty"), 0, status=2))

    def test_textures_are_refused(self):
        self.app = FOLDER / "cuda_texture_app"
        self.assertRegex(self.export(self.scene(0, 1), 0, status=2),
                         r"^[^\n]*cannot be exported: it may use textures[^\n]*\n$")
        self.assertFalse((self.dir / "c").exists())


if __name__ == "__main__":
    main()
