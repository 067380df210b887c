#!/usr/bin/env python3
"""Makes build/firn-VERSION-linux-ARCH.tar.gz: an installation with the toolchain's libraries that it needs.

usage: ./dev run packaging/archive.py    after ./dev run ninja -C build
"""

import json
import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
ENVIRONMENT = Path(os.environ["FIRN_ENV"])

# firn opens these on first use, so no program names them.
OPENED = [
    "libvulkan.so.1",
    "libassimp.so.?",
    "libSDL2_image-2.0.so.0",
    "libSDL3.so.0",
    "libOpenImageDenoise.so.?",
    "libOpenImageDenoise_device_cpu.so.*",
]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed(binary: Path) -> set[Path]:
    """Those of its libraries that the toolchain has. The others come with every Linux."""
    names = re.findall(r"NEEDED +(\S+)", output("llvm-objdump", "-p", binary))
    return {library for name in names if (library := ENVIRONMENT / "lib" / name).exists()}


def bundle(root: Path) -> set[Path]:
    """conda's libraries look for each other in their own folder, so they need no patching."""
    waiting = {library for pattern in OPENED for library in (ENVIRONMENT / "lib").glob(pattern)}
    for binary in [*(root / "bin").iterdir(), root / "lib/libfirn.so"]:
        waiting |= needed(binary)
    copied: set[Path] = set()
    while waiting:
        library = waiting.pop()
        shutil.copy(library, root / "lib")
        copied.add(library)
        waiting |= needed(library) - copied
    return copied


def credit(libraries: set[Path], folder: Path) -> None:
    """Lists the libraries' packages, and copies their licences from conda's cache."""
    files = {str(library.resolve().relative_to(ENVIRONMENT.resolve())) for library in libraries}
    folder.mkdir()
    with (folder / "packages.txt").open("w") as listing:
        for record in sorted((ENVIRONMENT / "conda-meta").glob("*.json")):
            package = json.loads(record.read_text())
            if files.isdisjoint(package["files"]):
                continue
            print(package["name"], package["version"], package["license"], sep="\t", file=listing)
            texts = Path(package["extracted_package_dir"]) / "info/licenses"
            if texts.is_dir():
                shutil.copytree(texts, folder / package["name"])


def main() -> None:
    version = output(BUILD / "bin/firn", "--version").split()[1]
    name = f"firn-{version}-linux-{platform.machine()}"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / name
        output("cmake", "--install", BUILD, "--prefix", root)
        for binary in [*(root / "bin").iterdir(), (root / "lib/libfirn.so").resolve()]:
            output("patchelf", "--set-rpath", "$ORIGIN/../lib", binary)
        credit(bundle(root), root / "share/doc/firn/bundled")
        with tarfile.open(BUILD / f"{name}.tar.gz", "w:gz", compresslevel=4) as archive:
            archive.add(root, name)
    print(BUILD / f"{name}.tar.gz")


if __name__ == "__main__":
    main()
