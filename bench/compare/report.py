"""Writes the figures as results.md and results.json."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

from first_picture import Start
from runs import Run

Rows: TypeAlias = dict[str, list[Run]]  # By scene, each starting with firn.

LUMINANCE_TOLERANCE = 0.1


def best(runs: list[Run]) -> list[Run]:
    """For each renderer, its options with the least time to equal error. firn is first."""
    versions = dict.fromkeys(run.result.version for run in runs)
    return [
        min((run for run in runs if run.result.version == version), key=lambda run: run.result.cost)
        for version in versions
    ]


def pairs(rows: Rows) -> dict[str, dict[str, tuple[Run, Run]]]:
    """firn's run and the peer's, by the peer's version and the scene."""
    found: dict[str, dict[str, tuple[Run, Run]]] = {}
    for scene, runs in rows.items():
        firn, *peers = best(runs)
        for peer in peers:
            found.setdefault(peer.result.version, {})[scene] = firn, peer
    return found


def mismatches(rows: Rows) -> list[str]:
    return [
        f"{scene}: the mean luminance of {version} is not within {LUMINANCE_TOLERANCE:.0%} of firn's."
        for version, scenes in pairs(rows).items()
        for scene, (firn, peer) in scenes.items()
        if abs(peer.result.luminance - firn.result.luminance) > LUMINANCE_TOLERANCE * firn.result.luminance
    ]


def table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = ("| " + " | ".join(row) + " |" for row in rows)
    return "\n".join([heading, "|---" * len(rows[0]) + "|", *body])


def rate(run: Run) -> float:
    return 1e-6 * run.job.width * run.job.height / run.result.sample_seconds


def spread(run: Run) -> float:
    """The relative standard error of the run's error. It is a little low, as the seeds share their long render."""
    errors = run.result.errors
    return float(statistics.stdev(errors) / statistics.mean(errors) / len(errors) ** 0.5)


def peer_table(scenes: dict[str, tuple[Run, Run]]) -> str:
    heading = ["Scene", "M samples/s: firn", "peer", "Error: firn", "peer", "Peer's time to equal error / firn's"]
    lines = [[*heading, "Peer's luminance / firn's", "Peer's options"]]
    figures = []
    for scene, (firn, peer) in scenes.items():
        ours, theirs = firn.result, peer.result
        figures.append([rate(firn), rate(peer), ours.error, theirs.error, theirs.cost / ours.cost])
        *plain, ratio = figures[-1]
        doubt = ratio * (spread(firn) ** 2 + spread(peer) ** 2) ** 0.5
        cells = [*(f"{figure:.3g}" for figure in plain), f"{ratio:.2f} ± {doubt:.2f}"]
        lines.append([scene, *cells, f"{theirs.luminance / ours.luminance:.3f}", " ".join(peer.job.options)])
    *plain, ratio = (statistics.geometric_mean(column) for column in zip(*figures, strict=True))
    return table([*lines, ["Geometric mean", *(f"{figure:.3g}" for figure in plain), f"**{ratio:.2f}**", "", ""]])


def start_table(starts: dict[str, Start]) -> str:
    lines = [[name, f"{one.wall:.2f}", f"{one.cpu:.2f}", f"{one.peak_bytes >> 20}"] for name, one in starts.items()]
    return table([["Program", "Seconds", "CPU seconds", "Peak MiB"], *lines])


def write_report(out: Path, rows: Rows, starts: dict[str, Start], failures: list[str]) -> str:
    """Gives the Markdown."""
    parts = []
    for version, scenes in pairs(rows).items():
        job = next(iter(scenes.values()))[0].job
        clock = "CPU time on one thread" if job.clock == "cpu" else "wall clock"
        method = f"{job.width}x{job.height}, {job.seeds} seeds of {job.spp} samples a pixel, {clock}."
        parts += [f"## Against {version}", method, peer_table(scenes)]
    if starts:
        parts += ["## From process start to a PNG of Fox.glb", start_table(starts)]
    text = "\n\n".join(parts + failures + mismatches(rows)) + "\n"
    (out / "results.md").write_text(text)
    measured = {
        scene: [{"renderer": run.renderer, **asdict(run.job), **asdict(run.result)} for run in runs]
        for scene, runs in rows.items()
    }
    first = {name: asdict(start) for name, start in starts.items()}
    (out / "results.json").write_text(json.dumps({"scenes": measured, "first_picture": first}, indent=1) + "\n")
    return text
