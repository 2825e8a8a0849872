"""Each kind of CUDA memory is saved, however a kernel reaches it, or its launch says why not."""
# labels: sanitize gpu
import re
import struct

from cuda_case import FOLDER, ON_GPU, SCALE, CudaCase, ramp
from format_reader import CHUNK, Stream
from harness import main

UNSAVED = "memory that was not saved"


class MemoryCase(CudaCase):
    app = FOLDER / "cuda_memory_app"

    def assert_exact(self, scene, count):
        """It replays, equals a second run, and another factor changes the app's result."""
        path = self.scene(scene)
        self.assert_all_match(path, count=count)
        self.command("cldiff", path, self.scene(scene, name="again"))
        self.command("cldiff", path, self.scene(scene, 3, name="changed"), "--results", status=1)
        return path

    def prospects(self, path):
        return [row.get("caveat") or row.get("reason") or "" for row in self.launches(path)]

    def records(self, path, kind):
        return sorted(Stream(path / "process-0").records[kind], key=lambda record: record["id"])

    def gained(self, path):
        """How many allocations each launch holds besides those of its arguments."""
        return [len(launch.get("indirect") or ()) for launch in self.records(path, "launch")]


class Reach(MemoryCase):
    def test_a_pointer_at_an_odd_offset_of_an_argument(self):
        path = self.assert_exact("unaligned", 2)
        self.assertEqual(self.dump(path, 0, "0+3")[:8], struct.pack("2f", 1, 2))
        self.assert_all_match(path, "--kernel", 0, env={"TEST_CUDA_IGNORE_HINTS": 1})

    def test_pointers_just_past_an_end(self):
        self.assert_exact("ends", 3)

    def test_a_table_of_pointers_in_a_pool(self):
        self.assert_exact("table", 2)
        self.assert_all_match(self.scene("table", name="one", options=("--kernel", 0)), count=1)

    def test_a_chain_that_kernels_wrote(self):
        self.assert_exact("chain", 11)

    def test_a_pointer_in_pinned_memory(self):
        self.assert_exact("pinned_table", 2)

    def test_a_pointer_that_is_uploaded_late(self):
        self.assertEqual(self.gained(self.scene("late"))[:5], [0, 0, 0, 0, 1])

    def test_a_pointer_that_a_kernel_or_a_copy_writes_late(self):
        gained = self.gained(self.scene("written_late"))
        self.assertEqual(gained[4:15:3] + gained[15:16], [0] * 5)
        self.assertEqual(gained[5:15:3] + gained[16:17] + gained[20:], [1] * 6)
        selected = self.scene("written_late", name="some", options=("--kernel", SCALE))
        self.assertEqual(self.gained(selected)[5:15:3], [1] * 4)

    def test_junk_pulls_in_no_pool(self):
        path = self.scene("junk")
        self.assertEqual(self.gained(path), [0, 0])
        self.assertIn("1 GiB", self.prospects(path)[1])
        self.assert_all_match(path, count=2)

    def test_a_launch_whose_search_was_cut_short_passes_only_in_a_whole_run(self):
        for scene, launch, status in ("crowded", 0, 2), ("junk", 1, 2), ("table", 0, 0):
            paths = [self.scene(scene, name=f"{scene}{i}") for i in range(2)]
            self.command("cldiff", *paths)
            result = self.command("cldiff", *paths, "--kernel", launch, status=status)
            self.assertEqual("than capture follows" in result.stdout + result.stderr, bool(status))

    def test_junk_that_leads_to_memory_with_no_access_does_not_harm_the_app(self):
        self.assert_all_match(self.scene("revoked"), "--kernel", 1, count=1)

    def test_random_chains_match_or_say_that_they_were_too_far(self):
        seen = set()
        for seed in (1, 2):
            result = self.capture(self.app, "mazes", seed, name=f"maze{seed}")
            outcomes = self.outcomes(result.path, status=(0, 2))
            for place, (status, reason) in zip(result.stdout.split(), outcomes, strict=True):
                self.assertTrue(status == "match" or place == "far" and UNSAVED in reason,
                                (seed, place, status, reason))
                seen.add(status)
        self.assertEqual(seen, {"match", "failed"})


class Unsaved(MemoryCase):
    def assert_fails(self, path, *expected):
        """Each is "match", or words of a reason, alone and after the launches before it."""
        outcomes = self.outcomes(path, "--kernel", "0-", status=2)
        self.assertEqual([status for status, _ in outcomes],
                         ["match" if words == "match" else "failed" for words in expected],
                         outcomes)
        for launch, words in enumerate(expected):
            if words != "match":
                self.assertIn(words, outcomes[launch][1])
                self.assertEqual(self.outcomes(path, "--kernel", launch, status=2),
                                 [outcomes[launch]])

    def test_a_pointer_beyond_the_search(self):
        self.assert_fails(self.scene("beyond"), "match", "touches " + UNSAVED, "match")

    def test_a_neighbour_in_the_same_granule(self):
        self.assert_fails(self.scene("disguised"), "match", "reads " + UNSAVED,
                          "writes to " + UNSAVED, "match")

    def test_memory_from_malloc(self):
        path = self.scene("from_malloc")
        if "pageable 0, error 700" in self.command(self.app, "from_malloc").stdout:
            self.assertEqual(self.json("clinspect", path)["fault"]["id"], 0)
            self.replay(path, status=3)
            return
        self.assert_fails(path, "the host's own memory")
        self.command("cldiff", path, self.scene("from_malloc", name="again"), status=2)
        self.command("cldiff", path, self.scene("from_malloc", 3, name="changed"), "--results",
                     status=2)

    def test_a_collective_gives_a_caveat_to_what_shares_its_memory(self):
        path = self.scene("collective")
        self.assert_fails(path, "match", "collective kernel", "match", "match")
        self.assertEqual(["collective" in prospect for prospect in self.prospects(path)],
                         [False, True, True, False])

    def test_a_collective_is_not_held_back_by_a_launch_that_waits_for_it(self):
        self.assert_all_match(self.scene("partners"), "--kernel", SCALE, count=2)

    def test_memory_at_two_addresses(self):
        self.assert_fails(self.scene("aliased"), "two addresses", "match")

    def test_memory_that_two_processes_share(self):
        path = self.scene("lender")
        self.assert_all_match(path, count=3)
        self.assertEqual(sorted("another process" in text for text in self.prospects(path)),
                         [False, True, True])


class Kinds(MemoryCase):
    def test_pinned_memory_is_a_result(self):
        self.assertEqual(self.prospects(self.assert_exact("pinned", 2)), ["", ""])

    def test_managed_memory_is_a_result(self):
        self.assertEqual(self.prospects(self.assert_exact("managed", 2)), ["", ""])

    def test_registered_memory(self):
        self.assert_exact("registered", 1)

    def test_a_copy_into_managed_memory_is_a_result(self):
        self.assert_exact("copied_to_managed", 1)

    def test_a_pool_of_the_apps_own(self):
        self.assert_exact("own_pool", 2)

    def test_uploads_of_rows_are_kept(self):
        path = self.assert_exact("rows", 1)
        stream = Stream(path / "process-0")
        rows = [ramp(1)[at:][:128] for at in range(0, 1024, 128)]
        self.assertEqual([stream.content(*data["content"])
                          for data in self.records(path, "host_data")[1:3]],
                         [b"".join(rows[0::2]), b"".join(rows[1::2])])

    def test_batched_copies(self):
        for scene, function in (("batch", "cuMemcpyAsync"),
                                ("batch_of_boxes", "cuMemcpy3DAsync_v2")):
            with self.subTest(scene):
                self.setUp()
                path = self.assert_exact(scene, 1)
                self.assertEqual(self.dump(path, 0, 0, "pre"), ramp(1)[512:] + ramp(1)[:512])
                self.assertEqual([call["function"] for call in self.calls(path)].count(function), 4)

    def test_a_capture_that_runs_out_of_room_says_how_to_select(self):
        whole = self.capture(self.app, "mazes", name="whole")
        half = sum(file.stat().st_size for file in whole.path.glob("process-0/*")) // 2
        result = self.capture(self.app, "mazes", options=("--max-size", CHUNK + half))
        self.assertEqual(result.stdout, whole.stdout)
        saved = int(re.search(r"memory for the first (\d+) of its 12 launches", result.stderr)[1])
        self.assertEqual([row["status"] == "unchecked" or "--max-size" in row.get("reason", "")
                          for row in self.replay(result.path, "--kernel", "0-", status=2)],
                         [False] * saved + [True] * (12 - saved))
        self.assertIn(f"--kernel {saved}-11", result.stderr)


if not ON_GPU:
    class OnTheTestDriver(MemoryCase):
        def test_a_lost_address_gets_a_fresh_worker(self):
            path, once = self.scene("ends"), self.dir / "ignored once"
            self.assert_all_match(path, count=3, env={"TEST_CUDA_IGNORE_HINTS": once})
            self.assertTrue(once.exists())

        def test_what_relocation_gets_wrong_is_not_called_a_difference(self):
            path = self.scene("disguised")
            for launch in (1, 2):
                row, = self.replay(path, "--kernel", launch, "--relocate", status=2)
                self.assertIn("recorded addresses", row["reason"])

        def test_two_gpus(self):
            self.env["TEST_CUDA_TWO_DEVICES"] = "1"
            path = self.assert_exact("two_gpus", 4)
            devices = [row["device"] for row in self.launches(path)]
            self.assertEqual([device == devices[0] for device in devices],
                             [True, False, False, True])
            self.assert_all_match(path, count=4, env={"TEST_CUDA_TWO_DEVICES": None})


if __name__ == "__main__":
    main()
