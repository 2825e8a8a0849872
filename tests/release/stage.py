"""Where captures for tests/golden are made: in /srv/app, on a host named "golden", and with no
device binary. So nothing in them tells of the machine, but for its device's name."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import harness  # noqa: E402


def enter(build, programs):
    """A workspace with a build's commands, and `programs` by name. This starts the script anew."""
    if "CLC_UNSHARED" not in os.environ:
        os.execvpe("unshare", ["unshare", "-Urmu", sys.executable, "-B", *sys.argv],
                   {**os.environ, "CLC_UNSHARED": "1"})
    subprocess.run(["mount", "-t", "tmpfs", "none", "/srv"], check=True)
    subprocess.run(["hostname", "golden"], check=True)
    for folder in "bin", "lib":
        shutil.copytree(build / folder, f"/srv/clcapture/{folder}", symlinks=True)
    # Call paths would name the folder that it was built in.
    subprocess.run(["strip", "--strip-debug", *Path("/srv/clcapture/lib").rglob("*.so*")],
                   check=True)
    space = harness.Workspace(lambda *_, **__: None, ["pocl"])
    space.dir = Path("/srv/app")
    space.dir.mkdir()
    space.env = {"PATH": f"/srv/clcapture/bin:{os.defpath}", "HOME": "/srv", "TMPDIR": "/srv",
                 "CLCAPTURE_BINARIES": "none", "OCL_ICD_VENDORS": "pocl.icd"}
    for name, path in programs.items():
        shutil.copy(path, space.dir / name)
    return space


def record(space, script, folder):
    """Runs each line, and copies the captures that they leave."""
    for command in script.strip().splitlines():
        space.command("bash", "-c", command)
    for manifest in space.dir.glob("*/manifest.yaml"):
        shutil.copytree(manifest.parent, folder / manifest.parent.name)
