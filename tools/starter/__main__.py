"""Rebuilds the starter model: `python -m tools.starter DATA`. Its README says what DATA holds."""

import argparse
from pathlib import Path

from pipelines.classifier.folder import STARTER, save_model
from pipelines.domain.options import Options
from tools.starter.examples import fit_starter, real_examples, title_examples
from tools.starter.titles import fit_titles, save_titles

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=STARTER)
    parser.add_argument("--titles", action="store_true", help="learn the title finder's weights instead")
    arguments = parser.parse_args()
    real = real_examples(arguments.data)
    if arguments.titles:
        save_titles(fit_titles(title_examples(real)))
    else:
        model = save_model(fit_starter(list(real.values())), arguments.out)
        print(model.version, model.outlook(Options()), *model.warnings(Options()), sep="\n")
