"""The dashboard's JSON, against the schemas in Grafana's foundation SDK."""

import itertools
import json
import os
import unittest

from support import DASHBOARD, CommandFailed, Json, run

# What to replace, by what, and the complaint.
MISTAKES = (
    ('"graphTooltip"', '"graphTooltop"', "graphTooltop"),
    ('"legendFormat"', '"legendFormt"', "legendFormt"),
    ('"showHeader"', '"showHeadr"', "showHeadr"),
    ('"title": "Tree reloads a second"', '"titel": "In a row"', "titel"),
    ('"decimals": 0', '"decimals": "0"', "decimals"),
    ('"w": 12', '"w": 25', "must be <= 24"),
    ('"timeseries"', '"time-series"', "time-series"),
)


def check(text: str) -> str:
    return run(os.environ["DASHBOARD_CHECKER"], stdin=text)


def cells(place: Json) -> list[tuple[int, int]]:
    x, y = place["x"], place["y"]
    return list(itertools.product(range(x, x + place["w"]), range(y, y + place["h"])))


class DashboardTest(unittest.TestCase):
    def test_fits_grafanas_schemas(self) -> None:
        self.assertEqual(check(DASHBOARD.read_text()), "")

    def test_the_checker_finds_mistakes(self) -> None:
        for right, wrong, complaint in MISTAKES:
            with self.subTest(wrong), self.assertRaisesRegex(CommandFailed, complaint):
                check(DASHBOARD.read_text().replace(right, wrong, 1))

    def test_no_panels_share_an_id_or_a_place(self) -> None:
        panels = json.loads(DASHBOARD.read_text())["panels"]
        folded = [panel["panels"] for panel in panels if panel["type"] == "row"]
        ids = [panel["id"] for panel in itertools.chain(panels, *folded)]
        self.assertEqual(len(ids), len(set(ids)))
        for together in (panels, *folded):
            taken = [cell for panel in together for cell in cells(panel["gridPos"])]
            self.assertEqual(len(taken), len(set(taken)))
