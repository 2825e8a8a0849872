"""What pip calls to build clcapture: CMake's installed tree, as a wheel.

The commands and libraries go under the environment's prefix, as `cmake --install` would put them.
The setting `build` names a finished CMake build to use in place of a new one.
"""
from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = Path("lib/python3/dist-packages")
VERSION = re.findall(r"project\(clcapture VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"clcapture-{VERSION}"
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
WHEEL = f"Wheel-Version: 1.0\nGenerator: clcapture\nRoot-Is-Purelib: false\nTag: {TAG}\n"


def run(*command: str | Path) -> None:
    try:
        subprocess.run(command, check=True, cwd=ROOT)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{error}\nclcapture is built with CMake and a C compiler. On Debian or "
                         "Ubuntu, 'tests/install.sh packages build' installs all it needs.")


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    """Without this, pip would build everything once more to learn the dependencies."""
    folder = Path(metadata_directory, f"{NAME}.dist-info")
    folder.mkdir()
    text = (ROOT / "python/METADATA.in").read_text()
    (folder / "METADATA").write_text(text.replace("@PROJECT_VERSION@", VERSION))
    return folder.name


def pack(tree: Path, path: Path) -> None:
    (tree / PACKAGES / f"{NAME}.dist-info/WHEEL").write_text(WHEEL)
    # `pip install --target` leaves lib/ out, so nothing that runs may depend on it.
    shutil.copy(tree / "lib/libclcapture-reader.so.1", tree / PACKAGES / "clcapture")
    os.renames(tree / "lib/clcapture", tree / "libexec/clcapture")
    record = f"{NAME}.dist-info/RECORD"
    lines = [f"{record},,\n"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for file in sorted(filter(Path.is_file, tree.rglob("*"))):
            inside = file.is_relative_to(tree / PACKAGES)
            name = (str(file.relative_to(tree / PACKAGES)) if inside
                    else f"{NAME}.data/data/{file.relative_to(tree)}")
            data = file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            lines.append(f"{name},sha256={digest.decode()},{len(data)}\n")
            wheel.write(file, name)
        wheel.writestr(record, "".join(lines))


def build_wheel(wheel_directory: str, config_settings: dict[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    path = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as scratch:
        build = (config_settings or {}).get("build")
        if not build:
            build = f"{scratch}/build"
            jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
            run("cmake", "-S", ROOT, "-B", build, "-DCLC_BUILD_TESTS=OFF",
                "-DCMAKE_BUILD_TYPE=Release")
            run("cmake", "--build", build, "--parallel", jobs)
        run("cmake", "--install", build, "--strip", "--prefix", f"{scratch}/tree")
        pack(Path(scratch, "tree"), path)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, prepare_metadata_for_build_wheel(scratch))
        run("git", "archive", f"--prefix={NAME}/", "-o", path,
            "--add-file", (folder / "METADATA").rename(folder / "PKG-INFO"), "HEAD")
    return path.name
