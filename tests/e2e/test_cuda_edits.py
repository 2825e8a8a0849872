"""Changed CUDA launches in a pool. A smaller --global stands for an edit that skips work."""
# labels: gpu
from cuda_case import FOLDER, CudaCase
from harness import main

ADD = ("add", 0, 1024, 4096)


class Pool(CudaCase):
    app = FOLDER / "cuda_pool_app"

    def setUp(self):
        super().setUp()
        self.path = self.scene("put", 0, 512, 1, 1, *ADD, *ADD, "scale", 1024, 3, "get", 4096)

    def one(self, launch, *options, status=0):
        [row] = self.replay(self.path, "--kernel", launch, *options, status=status)
        return row

    def test_another_block_passes_every_check(self):
        self.assertEqual(self.one(1, "--local", 32)["checks"], ["outputs", "bounds", "junk"])
        self.assertEqual(self.one(2, "--local", 32, "--check")["checks"],
                         ["outputs", "bounds", "junk", "perturbed"])

    def test_skipped_work_differs_although_the_results_were_there(self):
        self.assertIn("from junk", self.one(1, "--global", 192, status=1)["reason"])

    def test_a_given_input_is_no_difference(self):
        [found] = self.one(0, "--set-arg", "0=0", status=1)["differences"]
        self.assertEqual(found["arg"], 2)

    def test_a_resized_array_leaves_its_neighbours_alone(self):
        self.one(2, "--set-arg", "0=float[100000]", "--dump", "out")
        self.assertEqual((self.dir / "out" / "launch2-arg0.bin").stat().st_size, 400000)

    def test_a_file_may_run_to_the_end_of_the_pool(self):
        (self.dir / "all.bin").write_bytes(self.dump(self.path, 0, 0, "pre"))
        self.one(0, "--set-arg", "0=@all.bin")
        (self.dir / "more.bin").write_bytes(self.dump(self.path, 0, 0, "pre")[:1024] * 2)
        self.one(0, "--set-arg", "0=@more.bin", status=1)
        self.one(0, "--set-arg", "0=@more.bin", "--global", 256)

    def test_tuning(self):
        (self.dir / "space.yaml").write_text("parameters: {W: [32, 64]}\nlocal: [W]\n")
        tune = self.one(1, "--tune", "space.yaml", "--runs", 3)["tune"]
        self.assertEqual(tune["tried"], 2)
        self.assertLessEqual({row["status"] for row in tune["results"]}, {"measured", "dropped"})


if __name__ == "__main__":
    main()
