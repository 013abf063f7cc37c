"""A made-up site with habits of linking, large enough for every stage of the ranker to have something to learn."""

import random

from linkcbr import Assistant, Document, Documents
from support.sites import html_page

FIELDS, PAGES_PER_FIELD = 8, 12
_SENTENCES = (
    "The {} of a {} depends on its {}.",
    "Most {} is kept in the {} until the {} is ready.",
    "A {} with too much {} will spoil the {}.",
    "We measure the {} before we add {} to the {}.",
)
_MENTIONS = ("This also changes the {} in the long run.", "Old books compare it with the {} quite often.")


class Encyclopedia:
    """Pages in several fields, each with its own words. A page links the titles of its own field that it mentions.

    It also links to its field's first page, on the word "here". Titles of other fields are mentioned as often, and
    left plain; with `links_afar`, it is the other way round. The pages in `drafts` have lost their links.
    """

    def __init__(self, drafts=(), links_afar=False, seed=0):
        self._rng = rng = random.Random(seed)
        self._words = [[self._word() for _ in range(25)] for _ in range(FIELDS)]
        numbers = range(FIELDS * PAGES_PER_FIELD)
        self.titles = [f"{self._word()} {self._word()}" for _ in numbers]
        self.links, self.files = {}, {}
        for page in numbers:
            near = [other for other in numbers if other != page and field(other) == field(page) and other != hub(page)]
            afar = [other for other in numbers if field(other) != field(page)]
            near, afar = rng.sample(near, 3), rng.sample(afar, 3)
            linked = {*(afar if links_afar else near), hub(page)} - {page}
            self.links[name(page)] = set(map(name, linked))
            self.files[name(page)] = self._page(page, near + afar, set() if page in drafts else linked)

    def assistant(self, **settings):
        return Assistant(Documents(Document(*each) for each in self.files.items()), **settings)

    def _word(self):
        return "".join(self._rng.choice("bdfgklmnprtvz") + self._rng.choice("aou") for _ in range(3)) + "k"

    def _page(self, page, mentioned, linked):
        def anchor(target, text):
            return f'<a href="{name(target)}">{text}</a>' if target in linked else text

        rng, words = self._rng, self._words[field(page)]
        endings = [rng.choice(_MENTIONS).format(anchor(target, self.titles[target])) for target in mentioned]
        endings.append(f"The {rng.choice(words)} is shown {anchor(hub(page), 'here')} with its {rng.choice(words)}.")
        rng.shuffle(endings)
        filler = [" ".join(rng.choice(_SENTENCES).format(*rng.sample(words, 3)) for _ in range(3)) for _ in endings]
        body = "\n".join(f"<p>{text} {ending}</p>" for text, ending in zip(filler, endings, strict=True))
        return html_page(self.titles[page].capitalize(), body)


def field(page):
    return page % FIELDS


def hub(page):
    """The first page of this page's field."""
    return field(page)


def name(page):
    return f"p{page}.html"
