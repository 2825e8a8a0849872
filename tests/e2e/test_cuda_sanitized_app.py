"""An app that was built with a sanitizer, on the test driver."""
from cuda_case import FOLDER, CudaCase
from harness import BUILD, ROOT, main


class SanitizedApp(CudaCase):
    def test_an_app_with_thread_sanitizer_reports_no_race_of_ours(self):
        self.command("gcc", "-fsanitize=thread", "-I", ROOT, "-I", BUILD / "include",
                     ROOT / "tests" / "cuda" / "app.c", FOLDER / "libcuda.so.1", "-o", "racy")
        self.assertNotIn("Sanitizer", self.capture("./racy", "plain").stderr)


if __name__ == "__main__":
    main()
