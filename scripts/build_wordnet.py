"""Compile WordNet 3.0's nouns and verbs into linkcbr/data/wordnet.txt.gz, through nltk's reader.

    python scripts/build_wordnet.py /usr/share/wordnet

The folder is WordNet's `dict`, as Debian's wordnet-base installs it. linkcbr/text/wordnet.py describes the table.
"""

import argparse
import gzip
import shutil
import tempfile
import warnings
from collections import defaultdict
from itertools import takewhile
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

DATA = Path(__file__).parents[1] / "linkcbr" / "data"
LEXICOGRAPHER_FILES = 45


class Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """The mapping between versions would load a second WordNet."""


def compile_table(reader: Reader, folder: Path) -> str:
    synsets = sorted([*reader.all_synsets("n"), *reader.all_synsets("v")], key=lambda synset: synset.name())
    number = {synset: index for index, synset in enumerate(synsets)}
    by_offset = {(synset.pos(), synset.offset()): synset for synset in synsets}
    tagged = {key: int(count) for key, _, count in map(str.split, lines(folder / "cntlist.rev"))}
    concepts = []
    for synset in synsets:
        count = sum(tagged.get(lemma.key(), 0) for lemma in synset.lemmas())
        above = sorted(number[parent] for parent in synset.hypernyms() + synset.instance_hypernyms())
        concepts.append(" ".join(map(str, [synset.name(), count, synset.max_depth() + 1, *above])))

    words: dict[str, list[list[str]]] = defaultdict(lambda: [[], [], [], []])
    for column, (letter, part) in enumerate([("n", "noun"), ("v", "verb")]):
        for line in lines(folder / f"index.{part}"):
            if line.startswith(" "):  # the licence
                continue
            word, _, senses, *rest = line.split()
            for offset in rest[-int(senses) :]:
                synset = by_offset[letter, int(offset)]
                count = sum(tagged.get(lemma.key(), 0) for lemma in synset.lemmas() if lemma.name().lower() == word)
                words[word][column].append(f"{number[synset]}:{count}" if count else str(number[synset]))
        for inflected, *bases in map(str.split, lines(folder / f"{part}.exc")):
            words[inflected][2 + column] += bases
    entries = sorted("\t".join([word, *map(" ".join, columns)]) for word, columns in words.items())
    return "\n".join(entries) + "\n\n" + "\n".join(concepts)


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="ascii").splitlines()


def licence(folder: Path) -> str:
    """The numbered lines that open each of WordNet's files."""
    numbered = takewhile(lambda line: line.startswith(" "), lines(folder / "index.noun"))
    return "".join(line.strip().partition(" ")[2] + "\n" for line in numbered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    source = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        # nltk reads only below its own data path, and wants a `lexnames` file, whose names the table does not use.
        folder = shutil.copytree(source, Path(scratch, "wordnet"))
        (folder / "lexnames").write_text("".join(f"{row:02} file{row} 0\n" for row in range(LEXICOGRAPHER_FILES)))
        nltk.data.path.append(scratch)
        warnings.filterwarnings("ignore", "The multilingual functions")
        table = compile_table(Reader(str(folder), None), folder)
    (DATA / "wordnet.txt.gz").write_bytes(gzip.compress(table.encode("ascii"), mtime=0))
    (DATA / "wordnet-LICENSE.txt").write_text(licence(source))


if __name__ == "__main__":
    main()
