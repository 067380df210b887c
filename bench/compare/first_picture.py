"""Times whole processes that turn a model into a PNG, under a white environment and with no denoiser."""

import json
import statistics
import subprocess
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from job import BOUNCES
from runs import script_command
from with_firn import children_seconds

SIDE, SPP, REPEATS = 512, 16, 3

# Both get this view, which the fox fills as it does a fitted one.
EYE, TARGET, FOV = (150, 145, 205), (0, 38, -10), 35


@dataclass(frozen=True)
class Start:
    wall: float
    cpu: float
    peak_bytes: int


def time_once(command: list[str]) -> Start:
    """GNU time reads the peak, as a child of this process would count this one's memory as its own."""
    start, cpu = time.perf_counter(), children_seconds()
    run = subprocess.run(["time", "--format=%M", *command], capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(run.stdout + run.stderr)
    return Start(time.perf_counter() - start, children_seconds() - cpu, 1024 * int(run.stderr.split()[-1]))


def time_process(command: list[str]) -> Start:
    runs = [time_once(command) for _ in range(REPEATS)]
    wall, cpu = statistics.median(run.wall for run in runs), statistics.median(run.cpu for run in runs)
    return Start(wall, cpu, max(run.peak_bytes for run in runs))


def first_picture(firn: str, model: Path, cache: Path) -> dict[str, Start]:
    cache.mkdir(parents=True, exist_ok=True)
    flags = [f"--size={SIDE}x{SIDE}", f"--spp={SPP}", f"--bounces={BOUNCES}", f"--fov={FOV}", "--env=1,1,1"]
    flags += [f"--{name}={x},{y},{z}" for name, (x, y, z) in (("eye", EYE), ("target", TARGET))]
    output = str(cache / "first-firn.png")
    starts = {"firn": time_process([firn, "render", str(model), "-o", output, "--device=cpu", "--denoise=off", *flags])}
    for renderer, name in ("cycles", "bpy module"), ("blender", "installed Blender"):
        saved = cache / f"first-{renderer}.json"
        if not saved.exists():
            command = script_command(renderer, "first_picture_blender.py")
            saved.write_text(json.dumps(asdict(time_process([*command, str(model), str(saved.with_suffix(".png"))]))))
        starts[name] = Start(**json.loads(saved.read_text()))
    return starts
