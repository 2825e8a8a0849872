"""On a GPU that nothing else uses: our times and counters beside Nsight Compute's, and the manual's
loop from a CuPy app and back into it."""
# gpu: alone
import csv
import io
import shlex

from harness import ROOT, TestCase, main

EXAMPLE = ROOT / "examples" / "cupy"
OF_PEAK = ".avg.pct_of_peak_sustained_elapsed"
# Each with its factor, and the difference below which 5% says nothing.
METRICS = {
    "time": ("gpu__time_duration.sum", 1, 300),
    "dram-read": ("dram__bytes_read.sum", 1, 1 << 18),
    "dram-written": ("dram__bytes_write.sum", 1, 1 << 22),
    "dram-share": ("gpu__dram_throughput" + OF_PEAK, 0.01, 0.01),
    "compute-share": ("sm__throughput" + OF_PEAK, 0.01, 0.01),
    "occupancy": ("sm__warps_active.avg.pct_of_peak_sustained_active", 0.01, 0.01),
    "registers": ("launch__registers_per_thread", 1, 8),  # it may round up to a whole unit
    "spills": ("l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", 32, 0),
    "l1-hit-rate": ("l1tex__t_sector_hit_rate.pct", 0.01, 0.01),
    "l2-hit-rate": ("lts__t_sector_hit_rate.pct", 0.01, 0.01),
}


class Peer(TestCase):
    runtimes = ()

    def measured_by_ncu(self):
        text = self.command("ncu", "--clock-control", "none", "--csv", "--print-units", "base",
                            "--metrics", ",".join(name for name, _, _ in METRICS.values()),
                            "./app").stdout
        return {(int(row["ID"]), row["Metric Name"]): float(row["Metric Value"].replace(",", ""))
                for row in csv.DictReader(io.StringIO(text[text.index('"ID"'):]))}

    def test_nsight_compute_agrees(self):
        self.command("nvcc", "-arch=native", ROOT / "tests" / "cuda" / "profiled.cu", "-o", "app")
        theirs = [self.measured_by_ncu() for _ in range(3)]
        rows = self.replay(self.capture("./app").path, "--counters", "--cold", "--runs", 20)
        self.assertEqual(len(rows), 5)
        for row in rows:
            ours = {name: value["median"] for name, value in row["profile"]["counters"].items()}
            ours["time"] = row["profile"]["median_ns"]
            for name, (metric, factor, noise) in METRICS.items():
                low, wanted, high = sorted(run[row["id"], metric] * factor for run in theirs)
                print(f"{row['id']} {row['kernel']} {name}: {ours[name]:.4g}, "
                      f"ncu {wanted:.4g} ({low:.4g} to {high:.4g})")
                with self.subTest(id=row["id"], counter=name):
                    self.assertLessEqual(abs(ours[name] - wanted), max(0.05 * wanted, noise))

    def test_a_cupy_kernel_is_tuned_and_put_back(self):
        app = "python3", EXAMPLE / "transpose.py"
        before = self.capture(*app, options=["--python"])
        launch = before.path, "--kernel", "transpose#0"
        print(self.command("clreplay", *launch, "--counters", "--runs", 9).stdout)
        [row] = self.replay(*launch, "--source", EXAMPLE / "tiled.cu", "--tune",
                            EXAMPLE / "space.yaml", "--runs", 9)
        winner = row["tune"]["winner"]
        self.assertEqual(row["tune"]["tried"], 6)
        self.assertGreater(winner["speedup"]["median"], 1)
        print(self.command(*shlex.split(winner["command"]), "--counters", "--write-kernel",
                           "best.cu").stdout, winner["options"])
        after = self.capture(*app, name="after", options=["--replace", "transpose=best.cu"])
        self.assertEqual(after.stdout, before.stdout)
        print(self.command("cldiff", before.path, after.path).stderr)


if __name__ == "__main__":
    main()
