"""Each command on a real capture with one file cut or flipped, at a seeded sample of places.
fuzz.damage tries every place, through the reader. CLC_THOROUGH=1 tries many more here."""
# labels: sanitize
import json
import os
import random
import shutil

import harness

PLACES = 40 if os.environ.get("CLC_THOROUGH") else 2
COMMANDS = [
    ("clinspect", "capture"),
    ("clinspect", "launches", "capture"),
    ("clinspect", "calls", "capture"),
    ("clinspect", "stats", "capture"),
    ("clinspect", "show", "capture", "--kernel", 1),
    ("clinspect", "source", "capture", "--kernel", 1),
    ("cldiff", "whole", "capture"),
]


class Damage(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.capture(harness.app("basic"), 3, options=["--binaries=none"]).path
        shutil.copytree(self.path, self.dir / "whole")

    def assert_right_or_named(self, file, expected):
        for command, output in zip(COMMANDS, expected):
            result = self.command(*command, "--json", status=(0, 2))
            if result.returncode == 0:
                self.assertEqual(result.stdout, output, command)
            else:
                self.assertIn(file.name, result.stdout + result.stderr, command)

    def test_commands_are_right_or_name_the_file(self):
        expected = [self.command(*command, "--json").stdout for command in COMMANDS]
        files = sorted([*self.path.glob("*.yaml"), *self.path.glob("*/*.*"),
                        *self.path.glob("*/*/*.cl")])
        self.assertEqual(len(files), 5)
        chance = random.Random(4)
        for file in files:
            whole = file.read_bytes()
            for _ in range(PLACES):
                at = int(chance.random() * (len(whole) - 1))
                flipped = whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1:]
                for how, data in (("cut", whole[:at]), ("flipped", flipped)):
                    with self.subTest(file=file.name, how=how, at=at):
                        file.write_bytes(data)
                        self.assert_right_or_named(file, expected)
                        if file.suffix != ".yaml":
                            result = self.command("clinspect", "verify", "capture", status=2)
                            self.assertIn(file.name, result.stderr)
            file.write_bytes(whole)

    def test_undamaged_launches_still_replay(self):
        pack = self.path / "process-0" / "chunks.pack"
        os.truncate(pack, pack.stat().st_size - 1)
        result = self.command("clreplay", "capture", "--json", status=2)
        statuses = [launch["status"] for launch in json.loads(result.stdout)["launches"]]
        self.assertEqual(statuses[:2], ["match"] * 2)
        self.assertNotIn("differs", statuses)
        self.assertIn("chunks.pack", result.stdout + result.stderr)


if __name__ == "__main__":
    harness.main()
