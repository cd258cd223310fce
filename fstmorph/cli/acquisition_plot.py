"""Draws how many stems each pattern had over time, and when it was learned."""

from collections.abc import Sequence
from pathlib import Path

from fstmorph.cli.pictures import picture
from fstmorph.learn.acquisition import LEAST_STEMS, Memory

MOST_PATTERNS = 8


def plot_acquisition(memory: Memory, expected: Sequence[str], path: Path) -> None:
    """`expected` names patterns in the order in which someone else found them to be learned."""
    learned = {milestone.pattern: milestone for milestone in memory.milestones()}
    strongest = sorted(learned, key=lambda pattern: -learned[pattern].stems)
    shown = list(dict.fromkeys([*expected, *strongest]))[: max(MOST_PATTERNS, len(expected))]
    tokens = [stage.tokens for stage in memory.stages]
    with picture(path, (10, 4.5)) as figure:
        growth, order = figure.subplots(1, 2, width_ratios=(3, 2))
        for row, pattern in enumerate(shown):
            stems = [stage.stems.get(pattern, 0) or float("nan") for stage in memory.stages]
            (line,) = growth.plot(tokens, stems, label=pattern)
            if found := learned.get(pattern):
                order.plot(found.tokens, row, "o", color=line.get_color())
                order.annotate(found.date, (found.tokens, row), (7, -3), textcoords="offset points")
        growth.axhline(LEAST_STEMS, color="grey", linestyle=":")
        growth.set(xscale="log", yscale="log", xlabel="words read", ylabel="stems", title="Stems of each pattern")
        if shown:
            growth.legend()
        ranks = {pattern: f"{rank}. " for rank, pattern in enumerate(expected, 1)}
        order.set_yticks(range(len(shown)), [ranks.get(pattern, "") + pattern for pattern in shown])
        title = "Date learned, by expected order" if expected else "Date learned"
        order.set(xscale="log", xlim=growth.get_xlim(), ylim=(len(shown), -1), xlabel="words read", title=title)
        for axis in growth.xaxis, growth.yaxis, order.xaxis:
            axis.set_major_formatter("{x:,.0f}")
            axis.set_minor_formatter("")
