"""Draws the chart of docs/performance.md. Usage: chart.py CORE.json SERVICE.json OUT.svg"""

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

OPERATIONS = {"keygen": "Key generation", "sign": "Sign", "verify": "Verify"}


def speedups(core: dict[str, dict[str, float]]) -> dict[str, list[float]]:
    """For each set that a peer has: the fastest peer's time over ours, for each operation."""
    peers = [times for name, times in core.items() if not name.startswith(("leafkeep", "released"))]

    def ratio(work: str) -> float:
        return min(times[work] for times in peers if work in times) / core["leafkeep"][work]

    sets = sorted({work.split("/")[0] for times in peers for work in times})
    return {name: [ratio(f"{name}/{operation}") for operation in OPERATIONS] for name in sets}


def draw_core(axes: Axes, ratios: dict[str, list[float]]) -> None:
    for i, label in enumerate(OPERATIONS.values()):
        places = [row + 0.28 * (i - 1) for row in range(len(ratios))]
        bars = axes.barh(places, [r[i] for r in ratios.values()], 0.28, label=label)
        axes.bar_label(bars, [f"{r[i]:.1f}" for r in ratios.values()], padding=2, fontsize=7)
    axes.set_yticks(range(len(ratios)), list(ratios))
    axes.set(title="Times faster than the best of the peers, in the same run")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="best")


def draw_scaling(axes: Axes, name: str, rates: dict[str, float]) -> None:
    axes.bar_label(axes.bar(list(rates), list(rates.values())), fmt="{:,.0f}", fontsize=7)
    axes.set(xlabel=name, yticks=[])
    axes.margins(y=0.2)


def main(core_path: str, service_path: str, out_path: str) -> None:
    matplotlib.rcParams.update(
        {
            "font.size": 9,
            "svg.fonttype": "none",
            "svg.hashsalt": "",
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )
    ratios = speedups(json.loads(Path(core_path).read_text()))
    scaling = json.loads(Path(service_path).read_text())["scaling"]
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    panels = figure.subplot_mosaic([["core", name] for name in scaling], width_ratios=[3, 2])
    draw_core(panels["core"], ratios)
    for name, rates in scaling.items():
        draw_scaling(panels[name], name, rates)
    panels[next(iter(scaling))].set_title("Signatures a second, XMSS-SHA2_16_256")
    figure.savefig(out_path, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
