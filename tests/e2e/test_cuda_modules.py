"""What a kernel gets from its module, and what it prints."""
# labels: sanitize gpu
from cuda_case import CudaCase
from harness import main


class Modules(CudaCase):
    def test_what_a_kernel_prints_is_saved_and_compared(self):
        path = self.scene("printing")
        self.assert_all_match(path, count=1)  # it has no memory, so only its text can
        self.command("cldiff", path, self.scene("printing", name="again"))


if __name__ == "__main__":
    main()
