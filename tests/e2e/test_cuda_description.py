"""Our description of CUDA's driver API says what NVIDIA's header says."""
import re

from harness import BUILD, ROOT, TestCase, main

VENDOR = ROOT / ".deps" / "cuda13.2" / "targets" / "x86_64-linux" / "include"


class Description(TestCase):
    def numbers(self, *options):
        self.command("cc", "-D_GNU_SOURCE", "-I", ROOT, "-I", BUILD / "include", *options,
                     ROOT / "tests" / "cuda" / "conformance.c", "-o", "numbers")
        return self.command("./numbers").stdout.splitlines()

    def test_signatures_layouts_and_constants_are_those_of_the_header(self):
        self.assertTrue((VENDOR / "cuda.h").exists(), "tests/run.sh installs cuda.h")
        # The second macro has the header declare every version of each function.
        theirs = self.numbers("-isystem", VENDOR, "-DCLC_VENDOR_HEADERS",
                              "-D__CUDA_API_VERSION_INTERNAL")
        self.assertIn("CUDA_ERROR_ILLEGAL_ADDRESS = 700", theirs)
        self.assertEqual(self.numbers(), theirs)

    def test_every_function_of_the_header_is_described(self):
        (self.dir / "header.c").write_text('#include <cuda.h>\n')
        described = set(re.findall(r"CLC_API_(cu\w+)",
                                   (BUILD / "include" / "generated" / "cuda.h").read_text()))
        for options in ((), ("-DCUDA_API_PER_THREAD_DEFAULT_STREAM",)):
            header = self.command("cc", "-E", "-I", VENDOR, *options, "header.c").stdout
            declared = set(re.findall(r"(?<!inline )CUresult\s+(cu\w+)\s*\(", header))
            self.assertGreater(len(declared), 400)
            self.assertEqual(declared - described, {"cuGetExportTable"})

    def test_the_blocks_for_cupti_are_those_of_its_headers(self):
        self.command("cc", "-fsyntax-only", "-I", ROOT, "-isystem", VENDOR, "-isystem",
                     ROOT / ".deps" / "cupti" / "targets" / "x86_64-linux" / "include",
                     ROOT / "tests" / "cuda" / "cupti_layout.c")


if __name__ == "__main__":
    main()
