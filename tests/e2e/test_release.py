"""Both promises: what a release wrote still opens, and what was written for it still works.

tests/release/record.py made tests/golden/0.1.0 with that release. Never make it again.
"""
import json
import re
import shutil

import answers
import harness

RELEASE = harness.ROOT / "tests" / "golden" / "0.1.0"
# The breaks that CHANGELOG.md lists, as patterns of "COMMAND: FAULT".
ALLOWED = [r"\.waiting_ns: ", r"\.bytes_per_second: .* became None",
           r"^cldiff full replayed --json: \.answer\.skipped: 0 became 1",
           # A read-back differs too.
           r"^cldiff full wrong .*: \.answer\.differences: 3 items became 4",
           r"^cat diff\.xml: .*(tests: '4' became '5'|failures: '2' became '3'|4 items became 5)"]


class Release(harness.TestCase):
    def check(self, exact):
        shutil.copytree(RELEASE / "captures", self.dir, dirs_exist_ok=True)
        for name, path in answers.PROGRAMS.items():
            (self.dir / name).symlink_to(path)
        faults = []
        for line in (RELEASE / "answers.jsonl").read_text().splitlines():
            old = json.loads(line)
            command = old.pop("command")
            if old.pop("exact") == exact:
                new, errors = answers.ask(self, command)
                errors = errors if old["status"] != new["status"] else ""
                faults += (f"{command}: {fault} {errors}"
                           for fault in answers.breaks(old, new, exact))
        faults = [fault for fault in faults if not any(re.search(each, fault) for each in ALLOWED)]
        self.assertEqual(len(faults), 0, "\n" + "\n".join(faults))

    def test_its_captures_read_as_they_did(self):
        self.check(exact=True)

    def test_they_replay_and_its_script_tracer_and_markers_work(self):
        self.check(exact=False)

    def test_its_declarations_stand(self):
        """The generated headers keep each id, and each struct of arguments."""
        declaration = re.compile(r"CLCAPTURE_ID_\w+ = \d+|^struct .*?^};", re.M | re.S)
        for name in "opencl.h", "level_zero.h":
            old, new = (set(declaration.findall((root / "include/clcapture" / name).read_text()))
                        for root in (RELEASE, harness.BUILD))
            self.assertGreater(len(old), 200)
            self.assertEqual(old - new, set())

    def test_a_linked_reader_finds_its_symbols(self):
        functions = re.findall(r"(clcapture_reader_\w+)\(",
                               (RELEASE / "include/clcapture/reader.h").read_text())
        library = harness.BUILD / "lib" / "libclcapture-reader.so.1"
        exported = self.command("nm", "-D", "--defined-only", library).stdout.replace("@@", "@")
        self.assertEqual(len(functions), 12)
        self.assertEqual({f"{name}@CLCAPTURE_READER_1" for name in functions}
                         - set(exported.split()), set())


if __name__ == "__main__":
    harness.main()
