"""Draws error against time, the long renders side by side, and crops of renders that took equal time."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter
from PIL import Image, ImageDraw

from job import Array, luminance
from report import Rows, best
from runs import Run
from srgb import to_srgb

COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]  # Okabe and Ito's.
PLOT_COLUMNS = 4
CELL_WIDTH, CAPTION_HEIGHT = 384, 16
GREY = 0.18


def draw_errors(path: Path, scenes: Rows) -> None:
    rows = -(-len(scenes) // PLOT_COLUMNS)
    figure = Figure(figsize=(3 * PLOT_COLUMNS, 2.6 * rows + 0.6), layout="constrained")
    versions = dict.fromkeys(run.result.version for runs in scenes.values() for run in runs)
    colors, lines = dict(zip(versions, cycle(COLORS))), {}
    for place, (scene, runs) in enumerate(scenes.items(), 1):
        axes = figure.add_subplot(rows, PLOT_COLUMNS, place, title=scene, xscale="log", yscale="log")
        for run in runs:
            version, (spp, errors) = run.result.version, np.array(run.result.curve).T
            (lines[version],) = axes.plot(spp * run.result.sample_seconds, errors, "o-", color=colors[version])
        axes.grid(alpha=0.3)
        for axis in axes.xaxis, axes.yaxis:
            axis.set_minor_formatter(NullFormatter())
    figure.supxlabel("Seconds")
    figure.supylabel("Relative MSE")
    figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=len(lines), frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "firn"}):
        figure.savefig(path, metadata={"Date": None})


def whole(run: Run) -> tuple[Array, str]:
    return run.image("reference"), f"mean {run.result.luminance:.3g}"


def middle(run: Run) -> tuple[Array, str]:
    image = run.image("crop")
    height, width, _ = image.shape
    top, left = ((side - side * CELL_WIDTH // max(width, CELL_WIDTH)) // 2 for side in (height, width))
    return image[top : height - top, left : width - left], f"{run.result.crop_spp} spp in {run.job.crop_seconds:g} s"


def draw_sheet(path: Path, scenes: Rows, view: Callable[[Run], tuple[Array, str]]) -> None:
    """A row for each scene, at one exposure."""
    job = next(iter(scenes.values()))[0].job
    size = CELL_WIDTH, CELL_WIDTH * job.height // job.width
    row_height = size[1] + CAPTION_HEIGHT
    sheet = Image.new("RGB", (CELL_WIDTH * max(map(len, scenes.values())), row_height * len(scenes)))
    for row, (scene, runs) in enumerate(scenes.items()):
        light = luminance(runs[0].image("reference"))
        exposure = GREY / np.median(light[light > 0])
        for column, run in enumerate(runs):
            pixels, note = view(run)
            cell = Image.fromarray(np.round(255 * to_srgb(exposure * pixels)).astype(np.uint8))
            x, y = column * CELL_WIDTH, row * row_height
            sheet.paste(cell.resize(size, Image.Resampling.BOX), (x, y + CAPTION_HEIGHT))
            ImageDraw.Draw(sheet).text((x + 2, y + 2), f"{scene}, {run.result.version}: {note}")
    sheet.save(path)


def draw_all(out: Path, rows: Rows) -> None:
    scenes = {scene: best(runs) for scene, runs in rows.items()}
    if scenes:
        draw_errors(out / "error.svg", scenes)
        draw_sheet(out / "references.png", scenes, whole)
        draw_sheet(out / "equal-time.png", scenes, middle)
