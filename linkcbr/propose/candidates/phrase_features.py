"""What can be seen of a mention on its page: its spelling, its neighbours and its sentence."""

import numpy as np

from linkcbr.arrays import Array, Features, sums_before
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.index.lexicon import Trait
from linkcbr.propose.index.mentions import Mentions
from linkcbr.text.tokens import CAPITALISED, LOWER, NUMBER, SPACE


def phrase_features(mentions: Mentions, chosen: Array, as_drafts: bool) -> Features:
    """For the `chosen` mentions. `as_drafts`, the links on their pages are unknown."""
    pointers = sums_before(mentions.cues.is_pointing[mentions.corpus.tokens.term])
    return (
        Group.SPELLING.of(_of_words(mentions, chosen))
        | Group.WORDING.of(_of_neighbours(mentions, chosen, pointers))
        | Group.LEXICON.of(_by_lexicon(mentions, chosen))
        | Group.PLACE.of(_of_place(mentions, chosen, pointers, as_drafts))
    )


def _of_words(mentions: Mentions, chosen: Array) -> Features:
    corpus, tokens = mentions.corpus, mentions.corpus.tokens
    first, last = mentions.first[chosen], mentions.last[chosen]
    shape = tokens.shape
    return {
        "log words": np.log(last - first),
        "added words": (mentions.wide_last - mentions.wide_first)[chosen] > last - first,
        "log1p content words": np.log1p(_count(sums_before(~tokens.is_function), first, last)),
        "starts with function word": tokens.is_function[first],
        "unspaced": tokens.is_unspaced[first],
        "log mentions": np.log(mentions.sizes[mentions.group[chosen]]),
        "covered": mentions.is_covered[chosen],
        "share covered": _share(mentions, mentions.is_covered, chosen),
        "in code": mentions.in_code[chosen],
        "share in code": _share(mentions, mentions.in_code, chosen),
        "part of code": mentions.is_part_of_code[chosen],
        "emphasised": corpus.in_emphasis[first],
        "capitalised": (shape[first] == CAPITALISED) & ~tokens.starts_sentence[first],
        "ends capitalised": (shape[last - 1] == CAPITALISED) & (last - first > 1),
        "capitals inside": (shape[first] > CAPITALISED) & (shape[first] != NUMBER),
        "ends in number": shape[last - 1] == NUMBER,
        "punctuation inside": tokens.is_punctuated(first, last),
    }


def _of_neighbours(mentions: Mentions, chosen: Array, pointers: Array) -> Features:
    tokens = mentions.corpus.tokens
    first, last = mentions.wide_first[chosen], mentions.wide_last[chosen]
    is_plain, is_content, shape = (
        tokens.gap <= SPACE,
        np.append(~tokens.is_function, False),
        np.append(tokens.shape, LOWER),
    )
    before, second_before, after = mentions.cues.around(tokens, first, last)
    return {
        "starts sentence": tokens.starts_sentence[first],
        "ends sentence": tokens.starts_sentence[last],
        "glued before": tokens.is_glued[mentions.first[chosen]],
        "glued after": tokens.is_glued[mentions.last[chosen]],
        "content word before": is_plain[first] & is_content[first - 1],
        "content word after": is_plain[last] & is_content[last],
        "capital before": is_plain[first] & (shape[first - 1] != LOWER) & ~tokens.starts_sentence[first - 1],
        "capital after": is_plain[last] & (shape[last] != LOWER),
        "log cue before": before,
        "log second cue before": second_before,
        "log cue after": after,
        "log merit of all mentions": np.log(np.bincount(mentions.group, mentions.merit)[mentions.group[chosen]]),
        "pointer before": _count(pointers, first - 3, first) > 0,
        "pointer inside": _count(pointers, first, last) > 0,
    }


def _by_lexicon(mentions: Mentions, chosen: Array) -> Features:
    """Whether these are ordinary words, and whether words like them and their neighbours make links elsewhere."""
    cues, tokens = mentions.cues, mentions.corpus.tokens
    first, last = mentions.first[chosen], mentions.last[chosen]
    wide_first, wide_last = mentions.wide_first[chosen], mentions.wide_last[chosen]
    opening, closing = cues.forms(tokens, first), cues.forms(tokens, last - 1)
    before, second_before, after = cues.usually_around(tokens, wide_first, wide_last)
    following = cues.forms(tokens, np.minimum(wide_last, len(tokens) - 1)) * (tokens.gap[wide_last] <= SPACE)
    preceding = cues.forms(tokens, wide_first - 1) * (tokens.gap[wide_first] <= SPACE)
    return {
        "is English": np.full(len(chosen), cues.is_english),
        "log cue before": before,
        "log second cue before": second_before,
        "log cue after": after,
        "log last word in links": cues.trait(Trait.INSIDE, closing),
        "log next word in links": cues.trait(Trait.INSIDE, following),
        "sentence invites": mentions.invitations[tokens.sentences_of(first)],
        "sites using it": np.minimum(cues.trait(Trait.SITES, opening), cues.trait(Trait.SITES, closing)),
        "sites using it plain": np.minimum(*(cues.trait(Trait.SITES_PLAIN, each) for each in (opening, closing))),
        "last word is noun": cues.trait(Trait.NOUN, closing),
        "first word is verb": cues.trait(Trait.VERB, opening),
        "next word is noun": cues.trait(Trait.NOUN, following),
        "word before is noun": cues.trait(Trait.NOUN, preceding),
    }


def _of_place(mentions: Mentions, chosen: Array, pointers: Array, as_drafts: bool) -> Features:
    corpus, tokens = mentions.corpus, mentions.corpus.tokens
    first, last, page = mentions.first[chosen], mentions.last[chosen], mentions.page[chosen]
    sentences = tokens.sentence_starts
    sentence = tokens.sentences_of(first)
    opening, closing = sentences[sentence], sentences[sentence + 1]
    block, block_ends = corpus.block[first], np.cumsum(corpus.block_sizes)
    is_known = (corpus.link_last > corpus.link_first) & (not as_drafts)
    link_starts, link_ends = corpus.link_first[is_known], corpus.link_last[is_known]
    in_block = np.bincount(corpus.block[link_starts], minlength=len(block_ends) + 1)
    earliest = mentions.first[mentions.starts[mentions.group[chosen]]]
    return {
        "log sentence size": np.log(closing - opening),
        "pointers earlier": _count(pointers, opening, first).clip(max=2),
        "log1p commas": np.log1p(tokens.marks_between(opening, closing)),
        "link before": _closeness(first, link_ends),
        "link after": _closeness(-last, -link_starts),
        "starts block": mentions.wide_first[chosen] == block_ends[block] - corpus.block_sizes[block],
        "last sentence": closing == block_ends[block],
        "log1p links in sentence": np.log1p(
            np.bincount(tokens.sentences_of(link_starts), minlength=len(sentences))[sentence]
        ),
        "log1p links in block": np.log1p(in_block[block]),
        "log1p links near block": np.log1p(in_block[block - 1] + in_block[block + 1]),
        "linked here": (_share(mentions, mentions.link >= 0, chosen) > 0) & (not as_drafts),
        "log1p code in block": np.log1p(np.bincount(corpus.block[corpus.in_code], minlength=len(block_ends))[block]),
        "log block size": np.log(corpus.block_sizes[block]),
        "first mention": first == earliest,
        "log1p words before first mention": np.log1p((earliest - tokens.bounds[page]) / 20),
    }


def _closeness(words: Array, places: Array) -> Array:
    """1 where one of the `places` is at the word, and less the further back the last of them lies."""
    places = np.append(-np.inf, np.sort(places))
    return 1 / (1 + (words - places[np.searchsorted(places, words, side="right") - 1]) / 4)


def _count(sums: Array, first: Array, last: Array) -> Array:
    return np.asarray(sums.take(last, mode="clip") - sums.take(first, mode="clip"))


def _share(mentions: Mentions, marked: Array, chosen: Array) -> Array:
    """Of the page's mentions of the same name."""
    return (np.bincount(mentions.group, marked, len(mentions.sizes)) / mentions.sizes)[mentions.group[chosen]]
