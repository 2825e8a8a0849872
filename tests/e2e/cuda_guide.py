"""The guide to PyTorch, on a real GPU: its commands print what it shows, and its Python runs."""
import test_docs
from harness import BUILD, PYTHON, ROOT, main


class Guide(test_docs.Pages):
    def test_pytorch(self):
        self.run_page(ROOT / "docs/guide/pytorch.md")
        self.command(PYTHON, "-c", test_docs.listing("guide/pytorch.md", "python"),
                     cwd=self.dir / "session", env={"PYTHONPATH": BUILD / "python"})


if __name__ == "__main__":
    main()
