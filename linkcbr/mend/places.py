"""The places that a link can lead to: the top of each page, and each block that has an id."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from linkcbr.mend.bags import plain, slug_of
from linkcbr.mend.model import Place
from linkcbr.model import Kind, Page
from linkcbr.propose.index.graph import LinkGraph
from linkcbr.propose.index.page_names import title_block

TERM_LEVEL, OTHER_LEVEL = 7, 8  # below every heading; the top of a page is level 0
LABEL_CHARACTERS = 120

_COUNTED_ID = re.compile(r"(?:s-)?(?:id[mp-]?|index-|AEN|_+)[\d.]+|(?:fn|ftn|footnote|user-content-fn|__).*")
_SECTION_NUMBER = re.compile(r"^(?:(?:Chapter|Appendix|Part) \w+\.|(?:[A-Z]|\d+)(?:\.\d+)*\.) ")


class Places:
    """Places are numbered page by page, and each page's first is its top. Every list has an entry for each."""

    def __init__(self, pages: Sequence[Page], graph: LinkGraph) -> None:
        self._pages = pages
        self._uses = Counter((edge.target, edge.fragment) for edges in graph.edges for edge in edges if edge.fragment)
        self.fragments: list[str] = []
        self.labels: list[str] = []  # the title, heading or term; for any other block, its first words
        self.by_id: dict[tuple[int, str], int] = {}
        self._rows: list[tuple[int, int, int, int]] = []
        for number, page in enumerate(pages):
            self._add_page(number, page)
        self.page, self.block, self.level, self.parent = np.array(self._rows).T
        self.tops = np.flatnonzero(self.level == 0)
        self.names = [plain(_SECTION_NUMBER.sub("", label)) for label in self.labels]
        self.slugs = [plain(fragment) for fragment in self.fragments]  # the last part of each place's address
        for top, page in zip(self.tops.tolist(), pages, strict=True):
            self.slugs[top] = slug_of(page.address)
        self.id_count = np.bincount(self.page) - 1

    def __len__(self) -> int:
        return len(self.fragments)

    def place(self, number: int) -> Place:
        return Place(self._pages[self.page[number]].name, self.fragments[number])

    def number(self, page: int, fragment: str) -> int:
        """An unknown fragment counts as the top."""
        return self.by_id.get((page, fragment)) or int(self.tops[page])

    def _add_page(self, number: int, page: Page) -> None:
        above = [self._add(number, -1, 0, len(self), "", page.title)]
        ids, title = defaultdict(list), max(title_block(page), 0)
        known = set(page.ids)  # a heading's link to itself counts as an anchor, even if it is dead
        for anchor in page.anchors:
            if anchor.block <= title:
                self.by_id[number, anchor.id] = above[0]
            elif (
                anchor.id in known
                and anchor.id
                and (self._uses[number, anchor.id] or not _COUNTED_ID.fullmatch(anchor.id))
            ):
                ids[anchor.block].append(anchor.id)
        for at, names in ids.items():
            block = page.blocks[at]
            level = block.level or (TERM_LEVEL if block.kind is Kind.TERM else OTHER_LEVEL)
            while self._rows[above[-1]][2] >= level:
                above.pop()
            label = " ".join(page.text[block.start : block.end].split(None, 20)[: 8 if level == OTHER_LEVEL else 20])
            fragment = max(names, key=lambda name: (self._uses[number, name], -len(name)))
            above.append(self._add(number, at, level, above[-1], fragment, label))
            self.by_id.update({(number, name): above[-1] for name in names})

    def _add(self, page: int, block: int, level: int, parent: int, fragment: str, label: str) -> int:
        self._rows.append((page, block, level, parent))
        self.fragments.append(fragment)
        self.labels.append(label[:LABEL_CHARACTERS])
        return len(self) - 1
