"""The two networks. Both take grey pictures from -1 to 1, as PP-OCR's do, and give logits."""

from torch import Tensor, nn
from torch.nn import functional

from tools.ocr.alphabet import OUTPUTS

# The recogniser gives one output for this many columns.
STRIDE = 8


def _convolution(given: int, made: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = (size - 1) // 2 * dilation if size % 2 else (size - stride) // 2
    layer = nn.Conv2d(given, made, size, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(made), nn.ReLU())


class Block(nn.Module):
    """A ConvNeXt block along the line. Its two linear layers run in int8."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.along = nn.Sequential(
            nn.Conv2d(width, width, (1, 7), padding=(0, 3), groups=width, bias=False), nn.BatchNorm2d(width)
        )
        self.mix = nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width))

    def forward(self, steps: Tensor) -> Tensor:
        mixed: Tensor = self.mix(self.along(steps.permute(0, 3, 1, 2)).permute(0, 2, 3, 1))
        return steps + mixed


class RecogniserNetwork(nn.Module):
    """It sees about a dozen characters at once: enough for a word's spelling, but not to learn a text."""

    def __init__(self, width: int = 192, hidden: int = 448, depth: int = 6) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _convolution(1, 16, 4, 2), _convolution(16, 32, 3, 2), _convolution(32, 96, 3, 2)
        )
        self.column = nn.Linear(4 * 96, width)
        self.blocks = nn.Sequential(*(Block(width, hidden) for _ in range(depth)))
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(OUTPUTS)))

    def forward(self, lines: Tensor) -> Tensor:
        columns = self.stem(lines).permute(0, 3, 2, 1).flatten(2)
        logits: Tensor = self.head(self.blocks(self.column(columns)[:, None])[:, 0])
        return logits


class DetectorNetwork(nn.Module):
    """A U-Net that works at a quarter of the picture's size and below, and marks the cores of lines."""

    def __init__(self) -> None:
        super().__init__()
        self.quarter = _convolution(1, 32, 8, 4)
        self.eighth = nn.Sequential(_convolution(32, 48, 3, 2), _convolution(48, 48))
        self.sixteenth = _convolution(48, 48, 3, 2)
        self.context = nn.ModuleList(_convolution(48, 48, dilation=dilation) for dilation in (1, 2, 4))
        self.joined = nn.Sequential(_convolution(48, 48), nn.Conv2d(48, 32, 1))
        self.head = nn.Sequential(
            nn.Conv2d(32, 32, 3, padding=1, groups=32, bias=False),
            _convolution(32, 32, 1),
            nn.Conv2d(32, 16, 1),
            nn.PixelShuffle(4),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        quarter = self.quarter(pictures)
        eighth = self.eighth(quarter)
        sixteenth = self.sixteenth(eighth)
        for layer in self.context:
            sixteenth = sixteenth + layer(sixteenth)
        eighth = self.joined(eighth + functional.interpolate(sixteenth, scale_factor=2))
        logits: Tensor = self.head((quarter + functional.interpolate(eighth, scale_factor=2)).relu())
        return logits


NETWORKS: dict[str, type[RecogniserNetwork | DetectorNetwork]] = {
    "recogniser": RecogniserNetwork,
    "detector": DetectorNetwork,
}
