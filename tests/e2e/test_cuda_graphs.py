"""Each kernel of a CUDA graph is a launch, whether the graph is opened or runs whole."""
# labels: sanitize thread gpu
import struct

from cuda_case import FOLDER, SCALE, CudaCase, ramp
from format_reader import Stream
from harness import main

APP = FOLDER / "cuda_graph_app"
NOTHING = ("--kernel", "no such kernel")


class Graphs(CudaCase):
    app = APP

    def rows(self, path, *keys):
        return [tuple(row.get(key) for key in keys) for row in self.launches(path)]

    def both_ways(self, *words):
        """The capture with every graph opened. Running them whole must list the same launches."""
        opened = self.scene(*words)
        whole = self.scene(*words, name="whole", options=NOTHING)
        keys = ("id", "kernel", "global", "graph", "graph_run", "finished")
        self.assertEqual(self.rows(whole, *keys), self.rows(opened, *keys))
        self.assertEqual({row["whole"] for row in self.launches(whole) if "graph" in row}, {True})
        self.assert_all_match(opened, count=len(self.launches(opened)))
        self.command("clinspect", "verify", whole)
        return opened, whole

    def test_a_captured_graph(self):
        path, whole = self.both_ways("captured")
        self.assertEqual(self.rows(path, "id", "graph", "graph_run", "finished"),
                         [(i, 1, 1 + i // 2, True) for i in range(6)])
        self.assertEqual(self.dump(path, 0, 0), ramp(2))
        self.assertEqual(self.dump(path, 1, 0, "pre"), struct.pack("16f", *[1] * 16) + ramp(2)[64:])
        self.command("cldiff", path, self.scene("captured", name="again"))
        self.command("cldiff", "--results", path, whole)
        self.command("cldiff", path, self.scene("captured", 3, name="changed"), status=1)
        changed = self.scene("captured", 3, name="changed whole", options=NOTHING)
        self.assertIn("they differ",
                      self.command("cldiff", "--results", whole, changed, status=2).stdout)

    def test_only_a_run_with_a_selected_launch_is_opened(self):
        for selection in ("3", f"{SCALE}#3"):
            path = self.scene("captured", name=selection, options=("--kernel", selection))
            self.assertEqual(self.rows(path, "whole", "saved"),
                             [(i // 2 != 1, i == 3) for i in range(6)])
            self.assert_all_match(path, "--kernel", 3, count=1)

    def test_a_kernel_keeps_the_label_that_it_was_captured_with(self):
        for path in self.both_ways("captured"):
            shown = [self.command("clinspect", "show", path, "--kernel", i).stdout for i in (4, 5)]
            self.assertEqual(["state" in text for text in shown], [True, False])

    def test_a_copy_is_ordered_among_the_kernels(self):
        path = self.scene("captured")
        changes = self.json_lines("clinspect", "history", path, "--kernel", 3, "--arg", 0)
        self.assertEqual([row["by"] for row in changes],
                         ["fill", "launch", "launch", "fill", "launch", "upload"])

    def test_no_memory(self):
        path = self.scene("captured", options=("--memory", "none"))
        self.assertEqual(self.rows(path, "whole", "finished"), [(True, True)] * 6)
        self.assertIn("ran whole have no times", self.command("clinspect", path).stdout)
        self.command("clinspect", "trim", path, "--kernel", 4, "-o", "part")
        self.assertEqual(self.rows("part", "graph_run", "finished"), [(3, True)])

    def test_branches_children_and_host_functions(self):
        path, whole = self.both_ways("built")
        self.assertEqual(self.rows(path, "kernel"), [(SCALE,), (SCALE,), ("add",)] * 2)
        left, right, joined = self.rows(path, "queue")[:3]
        self.assertEqual((left == right, left == joined), (False, True))
        self.command("cldiff", path, self.scene("built", name="again"))
        # The host function has cleared what was read back by the time that the graph ends.
        changed = self.scene("built", 3, name="changed", options=NOTHING)
        self.assertIn("host function",
                      self.command("cldiff", "--results", whole, changed, status=2).stdout)

    def test_no_copy_of_a_whole_graph_gets_the_bytes_of_a_later_node(self):
        opened, whole = (
            [row.get("content", ())[:2]
             for row in Stream(self.scene(scene, name=scene) / "process-0").records["host_data"]]
            for scene in ("in_place", "in_place_whole"))
        self.assertEqual([content[0] for content in opened], [len(ramp(1))] * 4)
        self.assertEqual(whole, [opened[0], (), (), opened[3]])

    def test_updates_of_nodes(self):
        path, _ = self.both_ways("updated")
        self.assertEqual(self.rows(path, "graph", "graph_run"),
                         [(1, 1), (1, 1), (1, 2), (1, 2), (1, 3), (2, 1), (2, 1)])

    def test_updates_of_other_nodes_than_kernels(self):
        self.both_ways("retargeted")

    def test_an_update_of_the_whole_graph(self):
        path, _ = self.both_ways("replaced")
        self.assertEqual(self.dump(path, 0, 0), ramp(6))

    def test_memory_nodes(self):
        self.both_ways("allocating")
        self.assert_all_match(self.scene("allocating", name="one", options=("--kernel", "4")),
                              "--kernel", 4, count=1)

    def test_a_cluster(self):
        self.both_ways("clustered")

    def assert_marked(self, scene, words):
        path = self.scene(scene)
        first, second = self.outcomes(path, status=2)
        self.assertIn(words, first[1])
        self.assertEqual(second[0], "match")
        self.assertIn("is not listed", self.command("clinspect", path, status=None).stdout)
        for options in (), ("--times-only", "--max-slowdown", 2):
            self.command("cldiff", path, path, *options, status=2)

    def test_a_conditional_node_is_marked(self):
        self.assert_marked("conditional", "conditional node")

    def test_a_graph_for_the_device_is_marked(self):
        self.assert_marked("for_device", "from the device")

    def test_a_user_object_outlives_the_run(self):
        self.assert_all_match(self.scene("owning"), count=1)

    def test_launches_beside_a_capture(self):
        self.both_ways("beside")
        self.scene("beside", name="digests", options=("--memory", "digests"))

    def test_a_fault(self):
        path = self.scene("faulting")
        fault = self.json("clinspect", path, status=None)["fault"]
        self.assertEqual((fault["id"], fault["kernel"]), (13, "follow"))
        self.assertIn("in run 5 of graph 1", fault["text"])
        self.replay(path, "--kernel", 13, status=3)
        whole = self.scene("faulting", name="whole", options=NOTHING)
        self.assertIn("one of launches 12 to 14 in run 5",
                      self.json("clinspect", whole, status=None)["fault"]["text"])

    def test_random_graphs(self):
        for seed in range(1, 5):
            with self.subTest(seed=seed):
                opened = self.scene("random_graph", seed, name=f"opened {seed}")
                some = self.scene("random_graph", seed, name=f"some {seed}",
                                  options=("--kernel", "add#5"))
                self.assertEqual(self.rows(some, "kernel"), self.rows(opened, "kernel"))
                self.assert_all_match(opened)


if __name__ == "__main__":
    main()
