"""The one analyser: text to words, stems and pairs, for skills and messages alike."""

from zlib import crc32

import Stemmer

from router.language.wordlists import entries

LONGEST_WORD = 40
_BREAK = "|"  # Stands between clauses, so that no pair spans two.
_APOSTROPHES = "'’‘ʼ`´"
_CLAUSE_ENDS = ',;:!?()[]{}|\n"“”«»—–。、，；：！？（）「」『』'
_SYMBOL_NAMES = (("c++", "cpp"), ("c#", "csharp"), ("f#", "fsharp"), (" .net", " dotnet"))
_BRITISH_ENDINGS = ("ise", "ised", "ises", "ising", "iser", "isation", "isations", "yse", "ysed", "ysing")


def is_ideograph(character: str) -> bool:
    """Chinese and Japanese are written without spaces, so each character stands as a word."""
    return "\u3041" <= character <= "\u30ff" or "\u3400" <= character <= "\u9fff"


class _Folding(dict[int, str | None]):
    """A str.translate table that works out each character the first time it is seen."""

    def __missing__(self, code: int) -> str | None:
        character = chr(code)
        folded: str | None
        if character in _APOSTROPHES:
            folded = None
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

    english = Stemmer.Stemmer("english", 0)

    def __missing__(self, word: str) -> str:
        stem = ""
        if word in entries("stop"):
            pass
        elif is_ideograph(word[0]):
            stem = word
        elif "а" <= word[0] <= "я":
            # Snowball's Russian stemmer takes the ends of loanwords for endings, and so splits their forms.
            stem = word[:5].rstrip("аеиоуыьэюя")
        elif 1 < len(word) <= LONGEST_WORD and not word.isdigit():
            stem = self.english.stemWord(_american(word))
        self[word] = stem
        return stem


def _american(word: str) -> str:
    if len(word) > 6 and word.endswith(_BRITISH_ENDINGS):
        at = max(word.rfind("is"), word.rfind("ys")) + 1
        return f"{word[:at]}z{word[at + 1 :]}"
    return word


_FOLDING = _Folding()
_STEMS = _Stems({_BREAK: _BREAK})


def _folded(text: str) -> str:
    """In lower case, without accents or apostrophes, and with a line break after each clause."""
    text = text.casefold()
    for symbol, name in _SYMBOL_NAMES:
        text = text.replace(symbol, name)
    folded = text.replace(". ", "\n")
    if not folded.isascii():
        # One such character would put the whole text on translate's slow path.
        return "\n".join([line.translate(_FOLDING) for line in folded.split("\n")])
    return folded.translate(_FOLDING)


def clauses(text: str) -> list[list[str]]:
    return [found for clause in _folded(text).split("\n") if (found := clause.split())]


def words(text: str) -> list[str]:
    return _folded(text).split()


def stems(clause: list[str]) -> list[str]:
    return list(filter(None, map(_STEMS.__getitem__, clause)))


def terms(clause: list[str]) -> list[str]:
    """The stems, then each pair of neighbours. A pair is unordered: "fix tests" is "test fixes"."""
    run = stems(clause)
    neighbours = zip(run, run[1:], strict=False)
    pairs = [f"{a} {b}" if a < b else f"{b} {a}" for a, b in neighbours if a != b and a != _BREAK and b != _BREAK]
    return [stem for stem in run if stem != _BREAK] + pairs


def key_of(term: str) -> int:
    """What the index stores in place of a term."""
    return crc32(term.encode("utf-8", "replace"))


def text_terms(text: str) -> list[str]:
    return terms(_folded(text).replace("\n", f" {_BREAK} ").split())
