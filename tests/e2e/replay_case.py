"""Captures a program of tests/apps, deletes it, and holds the replay against the host's values."""
import shutil

import harness


class ReplayCase(harness.TestCase):
    def record(self, name, *arguments, **options):
        """Captures a copy of the program, removes it with its directory, and moves the capture.

        Sets self.path, and self.claims to what tests/apps/support/oracle.h printed.
        """
        home = self.dir / "home"
        home.mkdir()
        program = shutil.copy(harness.app(name), home)
        result = self.capture(program, *arguments, name="home/capture", cwd=home, **options)
        self.path = result.path.rename(self.dir / "moved capture")
        shutil.rmtree(home)
        rows = [line.split() for line in result.stdout.splitlines() if line.startswith("output ")]
        self.claims = {(int(row[1]), int(row[2])): bytes.fromhex(row[3]) for row in rows}
        self.assertTrue(self.claims, "the program claimed no output")
        return result

    def assert_dumps(self, launches):
        """What the replay of these launches wrote to dump/ is what the host had computed."""
        ids = {launch["id"] for launch in launches}
        claims = {key: data for key, data in self.claims.items() if key[0] in ids}
        self.assertTrue(claims)
        for (launch, argument), expected in claims.items():
            actual = (self.dir / "dump" / f"launch{launch}-arg{argument}.bin").read_bytes()
            self.assertEqual(actual[:len(expected)].hex(), expected.hex(),
                             f"launch {launch}, argument {argument}")
        shutil.rmtree(self.dir / "dump")

    def assert_exact(self, *options):
        """The launches that the options select, or all, match and give the host's values."""
        launches = self.assert_all_match(self.path, "--dump", "dump", *options)
        if "--kernel" not in options:
            self.assertEqual(len(launches), len(self.launches(self.path)))
            self.assertEqual(launches[-1]["id"], max(launch for launch, _ in self.claims))
        self.assert_dumps(launches)

    def assert_marked(self, launch, reason):
        """The launch is listed as not replayable, and a replay refuses it with that reason."""
        self.assertFalse(self.launches(self.path)[launch]["replayable"])
        [result] = self.replay(self.path, "--kernel", launch, status=2)
        self.assertEqual(result["status"], "failed")
        self.assertRegex(result["reason"], reason)

    def check(self, name, *arguments, **options):
        self.record(name, *arguments, **options)
        self.assert_exact()
