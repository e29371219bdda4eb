"""Machines drift, so all that is compared is measured in turn, several times over."""

from collections.abc import Callable, Mapping

from stand import Figures

ROUNDS = 5


def in_turn(
    works: Mapping[str, Callable[[], Figures]], pick: Callable[[list[float]], float]
) -> dict[str, Figures]:
    """`pick` makes one value of each figure's rounds."""
    rounds = [{name: work() for name, work in works.items()} for _ in range(ROUNDS)]
    return {
        name: {figure: pick([one[name][figure] for one in rounds]) for figure in first}
        for name, first in rounds[0].items()
    }
