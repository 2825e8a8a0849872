"""The format is what its page says, and captures of every released version still open."""
import re

import harness
from format_reader import KINDS, STRUCTS, Stream

GOLDEN = harness.ROOT / "tests" / "golden"


def sources(pattern):
    return "".join(path.read_text() for path in sorted((harness.ROOT / "format").rglob(pattern)))


class Page(harness.TestCase):
    def test_it_has_every_kind_field_and_file(self):
        kinds = re.findall(r"CLC_RECORD_(\w+) (?:= |\(\(enum clc_kind\))(\d+)", sources("*.h"))
        self.assertEqual({int(number): name.lower() for name, number in kinds if int(number) > 2},
                         {number: kind[0] for number, kind in KINDS.items()})
        described = {**STRUCTS, **{name: fields for name, _, fields in KINDS.values()}}
        described["snapshot"] = described["inputs"]
        tables = re.findall(r"clc_field (\w+)_fields\[\] = (.*?)};", sources("record/*.c"), re.S)
        self.assertGreater(len(tables), 40)
        for name, rows in tables:
            fields = {int(tag): member for tag, member in re.findall(r"\((\d+), (\w+)", rows)}
            self.assertEqual(fields.keys(), described[name].keys(), name)
            for tag, member in fields.items():
                self.assertRegex(described[name][tag][0], rf"^{member}\d?$")
        page = (harness.ROOT / "docs" / "format.md").read_text()
        for file in re.findall(r'#define \w+_FILE "([^"%]+)"', sources("*.[ch]")):
            self.assertIn(file, page)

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
