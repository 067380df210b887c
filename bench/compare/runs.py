"""Runs each renderer's script in a process of its own, and keeps what it measures."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from job import Array, Job, Result

HERE = Path(__file__).parent
SCRIPTS = {
    "firn": "with_firn.py",
    "mitsuba": "with_mitsuba.py",
    "cycles": "with_cycles.py",
    "blender": "with_cycles.py",
}


@dataclass(frozen=True)
class Run:
    renderer: str  # firn, mitsuba, cycles or blender.
    job: Job
    folder: Path
    result: Result

    def image(self, name: str) -> Array:
        """The long render is "reference", and the equal-time one "crop"."""
        with np.load(self.folder / "images.npz") as images:
            return images[name]


def script_command(renderer: str, script: str) -> list[str]:
    if renderer == "blender":
        flags = ["--background", "--factory-startup", "--python-exit-code", "1"]
        # A distribution's Blender takes its packages from the first Python on the path, which must be the system's.
        blender = ["env", f"PATH={os.defpath}", shutil.which("blender") or "blender"]
        return [*blender, *flags, "--python", str(HERE / script), "--"]
    return [sys.executable, str(HERE / script)]


def run(renderer: str, job: Job, cache: Path) -> Run | None:
    """A peer's result is kept until the job changes, and firn's until the program does too. None after a failure."""
    text = json.dumps(asdict(job))
    key = hashlib.sha256(text.encode() + (Path(job.options[0]).read_bytes() if renderer == "firn" else b""))
    folder = cache / f"{Path(job.scene).stem}-{renderer}-{key.hexdigest()[:12]}"
    label, saved = " ".join([Path(job.scene).stem, renderer, *job.options]), folder / "result.json"
    if not saved.exists():
        print(label, file=sys.stderr, flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "job.json").write_text(text)
        start = time.perf_counter()
        command = script_command(renderer, SCRIPTS[renderer])
        status = subprocess.run([*command, str(folder)], stdout=subprocess.DEVNULL).returncode
        print(f"    {time.perf_counter() - start:.1f} s in all", file=sys.stderr, flush=True)
        if not saved.exists():
            print(f"{label}: failed with status {status}", file=sys.stderr, flush=True)
            shutil.rmtree(folder)
            return None
    result = Result(**json.loads(saved.read_text()))
    rate = 1e-6 * job.width * job.height / result.sample_seconds
    figures = f"{rate:.3f} M samples/s, error {result.error:.4g}, cost {result.cost:.4g}, mean {result.luminance:.4g}"
    print(f"{label}: {figures}", file=sys.stderr, flush=True)
    return Run(renderer, job, folder, result)
