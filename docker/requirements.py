"""Prints the dependencies that an exported backbone needs. With --for-gpu, all of them, built for a GPU."""

import re
import sys
import tomllib
from pathlib import Path

FOR_EXPORT_AND_GPU = {"onnxscript", "timm", "torch", "torchvision"}

for requirement in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    if "--for-gpu" in sys.argv:
        print(requirement.replace("onnxruntime", "onnxruntime-gpu"))
    elif re.split(r"[^\w-]", requirement)[0] not in FOR_EXPORT_AND_GPU:
        print(requirement)
