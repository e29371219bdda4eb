"""Machines drift, so all that is compared is measured in turn, several times over."""

from collections.abc import Callable, Mapping

from stand import Figures

ROUNDS = 3


def medians(works: Mapping[str, Callable[[], Figures]]) -> dict[str, Figures]:
    """The median of each figure of each work."""
    rounds = [{name: work() for name, work in works.items()} for _ in range(ROUNDS)]
    return {
        name: {figure: sorted(one[name][figure] for one in rounds)[ROUNDS // 2] for figure in first}
        for name, first in rounds[0].items()
    }
