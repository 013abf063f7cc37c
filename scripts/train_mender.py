"""Learn the weights by which `linkcbr mend` ranks places, or measure them on sites that are left out.

    python scripts/train_mender.py SITES CLONES [--leave-out]

SITES has a folder for each site of scripts/training/sites.toml, and CLONES a git clone of each site's repository,
named owner+name. docs/mend.md describes the method.
"""

import argparse
from pathlib import Path

import numpy as np
from training.former_links import Former, former_links, former_names
from training.mend_examples import Examples, examples_of, joined
from training.mend_learning import outcomes, report, train
from training.sites import LISTED, site_folders

from linkcbr import Assistant, Settings
from linkcbr.mend.ranker import NAME, WEIGHTS_FILE
from linkcbr.parallel import in_processes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--leave-out", action="store_true", help="measure on every third site, and save nothing")
    arguments = parser.parse_args()

    def of_site(folder: Path) -> list[Examples]:
        entry, former = LISTED.get(folder.name, {}), Former({}, {})
        # Not `read_site`, whose guesses would make dead links work.
        settings = Settings(language=entry.get("language"))
        site = Assistant(folder / entry.get("project", "."), settings=settings, cache=False).site
        if "repository" in entry and not entry.get("built"):
            clone = arguments.clones / entry["repository"].replace("/", "+")
            links = former_links(clone, entry["commit"], {Path(name).stem for name in site.pages})
            former = Former(links, former_names(clone, entry["commit"], site.pages))
        return examples_of(site, former)

    folders = [each for each in site_folders(arguments.sites) if LISTED.get(each.name, {}).get("mender", True)]
    sites = [joined(parts) for parts in in_processes(of_site, folders) if parts]
    if arguments.leave_out:
        network = train(joined([site for number, site in enumerate(sites) if number % 3]))
        report([outcomes(network, site) for site in sites[::3]])
    else:
        np.savez_compressed(WEIGHTS_FILE, **train(joined(sites)).arrays(NAME))


if __name__ == "__main__":
    main()
