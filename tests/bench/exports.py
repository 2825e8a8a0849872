"""Shows that reading a capture takes bounded memory, and time in proportion to its size.

usage: python3 tests/bench/exports.py [CALLS]
The default is ten million calls. One in twenty is a launch.
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ.get("CLC_BUILD_DIR", Path(__file__).resolve().parents[2] / "build"))
JOBS = {
    "summary": [], "launches": ["launches"], "stats": ["stats"], "verify": ["verify"],
    **{kind: ["export", "--format", kind, "-o", "-"] for kind in ("perfetto", "folded", "html")},
    "csv": ["export", "--format", "csv", "-o", "csv"],
}


def measure(arguments, folder):
    """Processor seconds, and the peak of resident memory in MiB."""
    with subprocess.Popen([BUILD.resolve() / "bin" / "clinspect", *arguments], cwd=folder,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"clinspect {' '.join(arguments)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    calls = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000
    with tempfile.TemporaryDirectory() as folder:
        for name, size in ("small", calls // 10), ("large", calls):
            subprocess.run([BUILD / "tests" / "inspect" / "synthetic", Path(folder) / name,
                            str(size // 20), "19"], check=True)
        print(f"{calls:,} calls   seconds   against a tenth   peak MiB")
        for job, arguments in JOBS.items():
            small, _ = measure([*arguments, "small"], folder)
            large, peak = measure([*arguments, "large"], folder)
            print(f"{job:<16} {large:9.2f} {large / small:16.1f}x {peak:10.0f}", flush=True)


if __name__ == "__main__":
    main()
