"""What a kernel gets from its module, and what it prints."""
# labels: sanitize gpu
from cuda_case import FOLDER, CudaCase
from harness import main


class Modules(CudaCase):
    def test_what_a_kernel_prints_is_saved_and_compared(self):
        path = self.scene("printing")
        self.assert_all_match(path, count=1)  # it has no memory, so only its text can
        self.command("cldiff", path, self.scene("printing", name="again"))

    def test_pointers_to_a_variable_and_a_larger_stack(self):
        result = self.capture(FOLDER / "cuda_state_app")
        self.assertEqual(result.stdout, "8\n")
        self.assert_all_match(result.path, count=4)
        self.assertEqual([self.json("clinspect", "show", result.path, "--kernel", launch)
                          ["also_changed"] for launch in (1, 2)], [[], ["amount"]])
        for launch in (2, 3):
            self.assert_all_match(result.path, "--kernel", launch, count=1)

    def test_a_pointer_to_a_variable_in_a_pool(self):
        self.assert_all_match(self.capture(FOLDER / "cuda_state_app", "pool").path, count=4)

    def test_a_mangled_name_gives_the_types(self):
        shown = self.json("clinspect", "show", self.scene("plain"), "--kernel", "demo::scale#0")
        self.assertEqual([argument["type"] for argument in shown["arguments"]], ["float*", "float"])


if __name__ == "__main__":
    main()
