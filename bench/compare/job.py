"""What is asked of a renderer, and how its speed and error are measured. Every renderer goes through `measure`."""

import json
import statistics
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]

# Takes samples a pixel and a seed. Gives linear RGB, top row first, and the seconds on the job's clock.
Render: TypeAlias = Callable[[int, int], tuple[Array, float]]

BOUNCES = 8  # As firn counts them: 1 is direct light only.
DARK = 0.01  # Keeps black pixels from ruling the relative error.
DROPPED = 0.001  # The share of pixels, the worst, that the error leaves out.


@dataclass(frozen=True)
class Job:
    scene: str  # A .glb file.
    env: str  # As firn's --env takes it.
    options: list[str]  # The renderer's own.
    width: int
    height: int
    spp: int
    seeds: int
    crop_seconds: float
    clock: str  # "wall" on all cores, or "cpu": the process's time, on one thread so that no waiting is counted.

    def env_color(self) -> list[float] | None:
        """None for a map."""
        if self.env.endswith((".exr", ".hdr")):
            return None
        return [0.0] * 3 if self.env == "none" else [float(part) for part in self.env.split(",")]


@dataclass(frozen=True)
class Result:
    version: str
    sample_seconds: float  # For one sample in every pixel.
    errors: list[float]  # For each seed, at the job's samples a pixel.
    curve: list[tuple[int, float]]  # Samples a pixel and error; the last is the job's.
    crop_spp: int
    luminance: float

    @property
    def error(self) -> float:
        return self.curve[-1][1]

    @property
    def cost(self) -> float:
        """Seconds times error, which is the time to an error of 1."""
        return self.curve[-1][0] * self.sample_seconds * self.error


def luminance(rgb: Array) -> Array:
    return rgb @ np.array([0.2126, 0.7152, 0.0722], np.float32)


def relative_mse(image: Array, reference: Array) -> float:
    errors = ((image - reference) ** 2 / (reference**2 + DARK)).mean(axis=2).ravel()
    kept = len(errors) - round(DROPPED * len(errors))
    return float(np.partition(errors, kept - 1)[:kept].mean(dtype=np.float64))


def seed_errors(images: list[Array]) -> list[float]:
    """Each render against the mean of the n others, less that mean's own variance, which is 1/n of a render's."""
    total, others = sum(images), len(images) - 1
    return [relative_mse(image, (total - image) / others) / (1 + 1 / others) for image in images]


def measure(job: Job, version: str, render: Render, folder: Path) -> None:
    """Leaves the long render, the equal-time render and, last, the result in the folder."""

    def logged(spp: int, seed: int) -> tuple[Array, float]:
        image, seconds = render(spp, seed)
        print(f"    {spp} spp, seed {seed}: {seconds:.3f} s", file=sys.stderr, flush=True)
        # One such pixel would spoil every mean. As black, it is among the pixels that are dropped.
        return np.nan_to_num(image, nan=0, posinf=0, neginf=0), seconds

    # Whatever a render costs beyond its samples, a render of one sample costs too, so the difference leaves it out.
    single, overhead = logged(1, 0)
    runs = [logged(job.spp, 1 + seed) for seed in range(job.seeds)]
    sample_seconds = (statistics.median_low(seconds for _, seconds in runs) - overhead) / (job.spp - 1)
    if sample_seconds <= 0:
        raise SystemExit(f"{job.spp} samples took no longer than one: raise --spp or --size")
    images = [image for image, _ in runs]
    reference, errors = np.mean(images, axis=0), seed_errors(images)
    error = statistics.mean(errors)

    crop_spp = max(1, round(job.crop_seconds / sample_seconds))
    crop, _ = logged(crop_spp, 1 + job.seeds)
    shorter = {spp: image for spp, image in ((1, single), (crop_spp, crop)) if spp < job.spp}
    curve = [(spp, max(relative_mse(image, reference) - error / job.seeds, 0)) for spp, image in shorter.items()]

    mean = float(luminance(reference).mean(dtype=np.float64))
    result = Result(version, sample_seconds, errors, [*curve, (job.spp, error)], crop_spp, mean)
    np.savez(folder / "images.npz", reference=reference, crop=crop)
    (folder / "result.json").write_text(json.dumps(asdict(result)))


def given_job() -> tuple[Job, Path]:
    """For a renderer's script, whose last argument is a folder that holds job.json."""
    folder = Path(sys.argv[-1])
    return Job(**json.loads((folder / "job.json").read_text())), folder
