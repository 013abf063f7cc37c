"""What linkcbr knows of each language: its function words and its stemmer."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import repeat

import Stemmer

# Short on purpose: the usual lists drop "index", "test" and "system". Each site adds its own commonest words.
_FUNCTION_WORDS = {
    "en": """a about after all also am an and any are as at be because been before being between both but by can
        could did do does each for from had has have he her here him his how i if in into is it its just may me
        might more most much must my no nor not of on only or other our out over s shall she should so some such t
        than that the their them then there these they this those through to too under until up us very was we were
        what when where whether which while who whom whose why will with would you your""",
    "de": """aber alle als also am an auch auf aus bei beim bis da damit dann das dass dem den denn der des die dies
        diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines er es für haben hat hier
        ich ihr ihre ihren im in ist kann kein keine können man mehr mit muss nach nicht noch nur ob oder ohne sehr
        sein sich sie sind so über um und uns unter vom von vor war was welche wenn werden wie wir wird wurde zu
        zum zur""",
    "fr": """à au aux avec c ce ces cet cette comme d dans de des du elle en est et être il ils je l la le les leur
        mais n ne nous on ou où par pas peut plus pour qu que qui s sa se ses si son sont sur tout un une vos votre
        vous y""",
    "es": """a al como con cuando de del el en entre es esta este esto hay la las le lo los más no o para pero por
        puede que se ser si sin sobre son su sus también un una y ya""",
    "it": """a ai al alla anche che ci come con da dal dei del della delle di e è gli i il in l la le lo ma nel nella
        non o per più può questa questo se si sono su sul un una uno""",
    "pt": """a à ao aos as com como da das de do dos e é ela ele em entre esta este isso mais mas na não nas no nos o
        os ou para pela pelo pode por que são se ser seu sua um uma você""",
    "nl": """aan al als bij dan dat de deze die dit door een en er heeft het hij hoe ik in is je kan maar met naar
        niet of om ook op over te tot u uit van voor was wat we wel worden wordt ze zijn""",
    "sv": "att av de den denna det detta du eller en ett för från har i inte kan med men när och om på som till vi är",
    "da": "af at de den denne der det du eller en er et for fra har hvis i ikke kan med men og om på som til ved vi",
    "pl": "a ale by czy dla do i jak jest lub może na nie o od oraz po przez się są ta tak te ten to w z za że",
    "ru": """а без бы был была было в во вы да для до его если же за и из или их к как мы на не но о он она они от по
        при с так то у уже что чтобы это""",
    "ja": "の に は を た が で て と し れ さ も な か ら ま す る",
    "zh": "的 了 是 在 和 有 就 都 而 及 与 也 或 这 那 把 被",
}


# Words that point at another page, in any language, and say nothing of what is on it.
_POINTING_WORDS = """see read refer check consult described explained documented covered discussed learn guide
    documentation docs section chapter page tutorial reference post article details information siehe abschnitt
    kapitel beschrieben voir consultez chapitre consulte véase vedi zie"""
POINTING_WORDS = _POINTING_WORDS.split()
_RELATIVE_WORDS = "above below blog earlier following last later link next previous recent"
VAGUE_WORDS = POINTING_WORDS + _RELATIVE_WORDS.split()

_LANGUAGES = """ar bg bn ca cs da de el en eo es et eu fa fi fr he hi hr hu id it ja ko lt lv nb nl nn no pl pt ro ru
    sk sl sr sv ta th tr uk ur vi zh"""


def is_language(code: str) -> bool:
    return len(code) == 2 and code in _LANGUAGES.split()


@cache
def function_words(language: str | None) -> frozenset[str]:
    """Those of `language`; English ones turn up in every language's technical writing."""
    own = _FUNCTION_WORDS.get(_primary(language), "")
    return frozenset(f"{own} the of and to with this that".split())


def guess_language(words: Iterable[str]) -> str | None:
    """The language whose function words are commonest among `words`, which are in lower case."""
    counts = Counter(words)
    hits = {language: sum(map(counts.get, known.split(), repeat(0))) for language, known in _FUNCTION_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] * 20 > counts.total() else None


def fold(word: str) -> str:
    """`word` in lower case, and without the differences that a reader cannot see."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.replace("\u00ad", "")).lower()


def stems(words: list[str], language: str | None) -> list[str]:
    """The stems of folded `words`. A language without a stemmer keeps its words."""
    try:
        return list(Stemmer.Stemmer(_primary(language), 0).stemWords(words))
    except KeyError:
        return words


def _primary(language: str | None) -> str:
    return (language or "en").partition("-")[0]
