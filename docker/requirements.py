"""Prints the project's dependencies. Without --with-torch, only those that an exported backbone needs."""

import re
import sys
import tomllib
from pathlib import Path

FOR_EXPORT_AND_GPU = {"onnxscript", "timm", "torch", "torchvision"}

for requirement in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    if "--with-torch" in sys.argv or re.split(r"[^\w-]", requirement)[0] not in FOR_EXPORT_AND_GPU:
        print(requirement)
