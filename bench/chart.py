"""Draws the chart of docs/performance.md. Usage: chart.py CORE.json SERVICE.json OUT.svg"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

OPERATIONS = {"keygen": "Key generation", "sign": "Sign", "verify": "Verify"}
MICROSECONDS = {"ns": 1e-3, "us": 1.0, "ms": 1e3}

# The fastest other implementation of each set, in microseconds. They were timed on a Zen 3 core on
# which OpenSSL took PEER_BLOCK_NS for a SHA-256 block, and are scaled by that time here.
PEER_BLOCK_NS = 41
PEERS = {
    "K2SN-MSS_10": (721e3, 3160, 513),
    "XMSS-SHA2_10_256": (347e3, 229, 172),
    "XMSS-SHAKE256_10_256": (1462e3, 968, 790),
    "PRUNE-HORST-S": (4.9e3, 4082, 27),
    "LMS-SHA256_M32_H10_W4": (69e3, 37, 36),
    "SLH-DSA-SHA2-128s": (27.7e3, 212e3, 232),
    "SPHINCS-A-SHA2-128s": (25.5e3, 270e3, 1384),
    "K-XMSS-LSH_10_256": (2485e3, 6610, 1190),
    "K-XMSS-CHAM_10_256": (9699e3, 29560, 5227),
    "K-SPHINCS-LSH-256f": (11.1e3, 170e3, 4309),
}


def speedups(core: dict[str, Any]) -> dict[str, list[float]]:
    medians = {
        run["run_name"]: run for run in core["benchmarks"] if run["aggregate_name"] == "median"
    }
    scale = medians["openssl/sha256-block"]["each"] * 1e9 / PEER_BLOCK_NS

    def ours(name: str) -> float:
        return float(medians[name]["cpu_time"] * MICROSECONDS[medians[name]["time_unit"]])

    return {
        name: [
            scale * peer / ours(f"{name}/{op}") for op, peer in zip(OPERATIONS, peers, strict=True)
        ]
        for name, peers in PEERS.items()
    }


def draw_core(axes: Axes, ratios: dict[str, list[float]]) -> None:
    for i, label in enumerate(OPERATIONS.values()):
        places = [row + 0.28 * (i - 1) for row in range(len(ratios))]
        bars = axes.barh(places, [r[i] - 1 for r in ratios.values()], 0.28, left=1, label=label)
        axes.bar_label(bars, [f"{r[i]:.1f}" for r in ratios.values()], padding=2, fontsize=7)
    axes.set_yticks(range(len(ratios)), list(ratios))
    axes.set(xscale="log", xlim=(1, 1000), title="Times faster than the fastest peer (scaled)")
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="center right")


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
