"""The one analyser: text to words, stems and pairs, for skills and messages alike."""

import Stemmer

from router.language.wordlists import entries

LONGEST_WORD = 40
_APOSTROPHES = "'’‘ʼ`´"
_CLAUSE_ENDS = ',;:!?()[]{}|\n"“”«»—–。、，；：！？（）「」『』'
_SYMBOL_NAMES = (("c++", "cpp"), ("c#", "csharp"), ("f#", "fsharp"), (" .net", " dotnet"))
_BRITISH_ENDINGS = ("ise", "ised", "ises", "ising", "iser", "isation", "isations", "yse", "ysed", "ysing")


def is_ideograph(character: str) -> bool:
    """Chinese and Japanese are written without spaces, so each character stands as a word."""
    return "\u3041" <= character <= "\u30ff" or "\u3400" <= character <= "\u9fff"


class _Folding(dict[int, str]):
    """A str.translate table that works out each character the first time it is seen."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _APOSTROPHES:
            folded = ""
        elif character in _CLAUSE_ENDS:
            folded = "\n"
        elif code < 128:
            folded = character if character.isalnum() else " "
        elif is_ideograph(character) and character.isalnum():
            folded = f" {character} "
        else:
            folded = _without_accents(character)
        self[code] = folded
        return folded


def _without_accents(character: str) -> str:
    import unicodedata

    kept = []
    for part in unicodedata.normalize("NFKD", character):
        category = unicodedata.category(part)
        if category[0] in "LN" or category == "Mc":
            kept.append(part.lower())
        elif category not in ("Mn", "Cf"):
            kept.append(" ")
    return "".join(kept)


class _Stems(dict[str, str]):
    """Each word's stem, or "" for a word that says nothing of the subject."""

    stemmer = Stemmer.Stemmer("english", 0)

    def __missing__(self, word: str) -> str:
        stem = ""
        if is_ideograph(word[0]):
            stem = word
        elif 1 < len(word) <= LONGEST_WORD and not word.isdigit() and word not in entries("stop"):
            stem = self.stemmer.stemWord(_american(word))
        self[word] = stem
        return stem


def _american(word: str) -> str:
    if len(word) > 6 and word.endswith(_BRITISH_ENDINGS):
        at = max(word.rfind("is"), word.rfind("ys")) + 1
        return f"{word[:at]}z{word[at + 1 :]}"
    return word


_FOLDING = _Folding()
_STEMS = _Stems()


def clauses(text: str) -> list[list[str]]:
    """The words of each clause, in lower case and without accents or apostrophes."""
    text = text.casefold()
    for symbol, name in _SYMBOL_NAMES:
        text = text.replace(symbol, name)
    folded = text.replace(". ", "\n").translate(_FOLDING)
    return [found for clause in folded.split("\n") if (found := clause.split())]


def words(text: str) -> list[str]:
    return [word for clause in clauses(text) for word in clause]


def stems(clause: list[str]) -> list[str]:
    return list(filter(None, map(_STEMS.__getitem__, clause)))


def terms(clause: list[str]) -> list[str]:
    """A clause's stems, then each pair of neighbours. A pair is unordered: "fix tests" is "test fixes"."""
    single = stems(clause)
    pairs = [f"{a} {b}" if a < b else f"{b} {a}" for a, b in zip(single, single[1:], strict=False) if a != b]
    return single + pairs


def text_terms(text: str) -> list[str]:
    return [term for clause in clauses(text) for term in terms(clause)]
