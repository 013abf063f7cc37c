"""The training script turns a folder of sites into weights that work."""

import subprocess
import sys

from support.encyclopedia import Encyclopedia, name
from support.sites import PROJECT, write_files

from linkcbr import Settings
from linkcbr.propose.engine import Engine
from linkcbr.propose.index.lexicon import shipped_lexicon
from linkcbr.propose.order import Wanted
from linkcbr.propose.rank.ranker import shipped_ranker


def test_weights_from_one_site_find_the_links_of_another(tmp_path):
    write_files(tmp_path / "sites" / "first", Encyclopedia(seed=1).files)
    command = [sys.executable, PROJECT / "scripts" / "train_ranker.py", tmp_path / "sites", "--out", tmp_path]
    subprocess.run(command, check=True, capture_output=True)
    other = Encyclopedia(drafts=range(20, 30), seed=2)
    site = other.assistant().site
    engine = Engine(
        site, Settings(), 0, (), shipped_ranker(tmp_path / "ranker.npz"), shipped_lexicon(tmp_path / "lexicon.npz")
    )
    best = engine.propose(site, map(name, range(20, 30)), Wanted(0, top=2))
    assert sum(p.target in other.links[p.page] for p in best) >= 14
