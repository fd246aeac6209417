"""How one generated document labels its values, and how much it prints."""

from random import Random
from textwrap import wrap

from tools.fields.content import Content
from tools.fields.typesetting import Alignment, Block, column, grid, stacked

UNPRICED = ("letter", "delivery_note", "payslip")
Pair = tuple[str, str]


class Style(Content):
    def __init__(self, random: Random, kind: str) -> None:
        super().__init__(random, kind)
        self.width = random.uniform(80, 130)
        self.noun = self.say(kind) if kind != "letter" else ""
        self.colon = random.choice([":", ":", ":", "", "", " :"])
        self.capitals = self.chance(0.2)
        # How much of what is optional this document prints.
        self.detail = random.choice([0.25, 0.6, 1, 1, 1, 1.3])

    def maybe(self, probability: float) -> bool:
        return self.chance(probability * self.detail)

    def some(self, most: int) -> range:
        return range(round(self.random.randint(0, most) * self.detail))

    def label(self, text: str) -> str:
        return text.upper() if self.capitals else text

    def pairs(self, pairs: list[Pair], styles: str = "iiiccccrrhhsk") -> Block:
        """Styles: inline, columns, right-aligned, header row, stacked, k for a column of colons, one line."""
        labels, values = [self.label(label) for label, _ in pairs], [value for _, value in pairs]
        marked = [label + self.colon * bool(label) for label in labels]
        inline = [f"{label} {value}".strip() for label, value in zip(marked, values, strict=True)]
        gap = self.random.choice([1.5, 3, 3, 5, 10, 20])
        side: Alignment = self.random.choice(["left", "left", "right"])
        match self.random.choice(styles):
            case "i":
                return column(inline, side)
            case "c":
                return grid(list(zip(marked, values, strict=True)), ["left"], gap)
            case "r":
                return grid(list(zip(marked, values, strict=True)), [side, "right"], gap)
            case "h":
                across = self.random.choice([2, 3, 4, 5, 6])
                align: Alignment = self.random.choice(["left", "left", "centre", "right"])
                rows = [
                    grid([labels[at : at + across], values[at : at + across]], [align], max(gap, 2.5))
                    for at in range(0, len(pairs), across)
                ]
                return stacked(rows, 0.7)
            case "s":
                return stacked([column(pair, side) for pair in zip(marked, values, strict=True)], 0.6, side)
            case "k":
                return grid(
                    [(label, f": {value}") for label, value in zip(labels, values, strict=True)],
                    ["left"],
                    gap,
                )
        return column(
            wrap(
                self.random.choice([" - ", " | ", ", ", " · ", " "]).join(inline), 110, break_on_hyphens=False
            ),
            "centre",
        )

    def numbered(self, kind: str) -> str:
        return self.say("kind_number", noun=self.say(kind))
