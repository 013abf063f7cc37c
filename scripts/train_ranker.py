"""Learn the shipped lexicon and the ranker's weights from a folder that has a subfolder for each site.

    python scripts/train_ranker.py SITES

scripts/training/sites.toml lists the sites that the shipped files come from.
"""

import argparse
from pathlib import Path

from training.course import Course
from training.learning import Recipe
from training.sites import site_folders

from linkcbr.propose.index.lexicon import LEXICON_FILE
from linkcbr.propose.rank.ranker import WEIGHTS_FILE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE.parent, help="the folder to write to")
    arguments = parser.parse_args()
    course = Course(site_folders(arguments.sites))
    course.lexicon.save(arguments.out / LEXICON_FILE.name)
    course.ranker(Recipe()).save(arguments.out / WEIGHTS_FILE.name)


if __name__ == "__main__":
    main()
