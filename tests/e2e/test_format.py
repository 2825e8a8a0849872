"""The format is what its page says, and captures of every released version still open."""
import harness
from format_reader import Stream

GOLDEN = harness.ROOT / "tests" / "golden"


class Page(harness.TestCase):
    def test_a_reader_written_from_the_page_agrees_with_clinspect(self):
        elements = (129 << 14) + 3
        path = self.capture(harness.app("basic"), 2, 3, elements, options=["--call-paths"]).path
        stream = Stream(path / "process-0")
        names = {function["id"]: function["name"] for function in stream.records["function"]}
        self.assertEqual([names[stream.entries[call][0]] for call in sorted(stream.entries)],
                         [call["function"] for call in self.calls(path)])
        self.assertEqual(stream.text(stream.records["build"][0]["source"]),
                         self.command("clinspect", "source", path, "--kernel", 0).stdout)
        for launch, row, execution, outputs in zip(
                stream.records["launch"], self.launches(path), stream.records["execution"],
                stream.records["outputs"], strict=True):
            self.assertEqual([launch["global0"]], row["global"])
            self.assertEqual(execution["end_ns"] - execution["start_ns"], row["duration_ns"])
            [version] = [version for version in outputs["versions"]
                         if version["allocation"] == launch["arguments"][0]["allocation"]]
            self.assertTrue(stream.content(*version["content"]) == self.dump(path, row["id"], 0))


class Golden(harness.TestCase):
    """Never make these captures again: add new ones beside them when the version rises."""

    def check(self, name, complete):
        path = GOLDEN / name
        self.command("clinspect", "verify", path)
        self.assertEqual(self.json("clinspect", path)["complete"], complete)
        self.assertEqual([launch["kernel"] for launch in self.launches(path)], ["scale_add"] * 3)
        [size] = {call["args"]["size"] for call in self.calls(path)
                  if call["function"] == "clCreateBuffer"}
        self.assertEqual(len(self.dump(path, 2, "out")), size)
        self.assert_all_match(path, count=3)
        return path

    def test_version_1(self):
        sealed = self.check("v1-sealed", True)
        self.check("v1-unsealed", True)
        fresh = self.capture(harness.app("basic"), 3, 2, 20000).path
        self.assertTrue(self.json("cldiff", sealed, fresh)["same"])


if __name__ == "__main__":
    harness.main()
