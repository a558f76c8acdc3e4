"""The one analyser: text and paths to words, stems and pairs, for skills and messages alike."""

import sys
from itertools import groupby, pairwise
from zlib import crc32

from router.language.wordlists import entries, lines
from router.storage.cache import Memo

if sys.version_info >= (3, 15):
    # PyStemmer has no wheels for it. snowballstemmer is the same algorithm in plain Python, but opens by loading
    # all its languages, which takes as long as the whole hook. So its folder is imported under another name.
    from importlib import import_module
    from importlib.machinery import PathFinder

    _spec = PathFinder.find_spec("snowballstemmer")
    sys.modules["_snowball"] = type(sys)("_snowball")
    sys.modules["_snowball"].__path__ = _spec.submodule_search_locations if _spec else []
    EnglishStemmer = import_module("_snowball.english_stemmer").EnglishStemmer

    def english_stem(word: str) -> str:
        return str(EnglishStemmer().stemWord(word))  # A stemmer holds its word, so threads cannot share one.

else:
    import Stemmer

    english_stem = Stemmer.Stemmer("english", 0).stemWord

LONGEST_WORD = 40
MOST_REMEMBERED = 30_000
_BREAK = "|"  # Stands between clauses, so that no pair spans two.
_APOSTROPHES = "'’‘ʼ`"
_CLAUSE_ENDS = ',;:!?()[]{}|\n"“”«»—–。、「」『』'
_SYMBOL_NAMES = (("c++", "cpp"), ("c#", "csharp"), ("f#", "fsharp"), (" .net", " dotnet"))
_BRITISH_ENDINGS = ("ise", "ised", "ises", "ising", "iser", "isation", "isations", "yse", "yses", "ysed", "ysing")
_LONGEST_PLAIN_ROOT = len("crui")


def stands_alone(character: str) -> bool:
    """Chinese and Japanese have no spaces, nor Korean before a particle, so each character is a word."""
    return "\u3041" <= character <= "\u30ff" or "\u3400" <= character <= "\u9fff" or "가" <= character <= "힣"


def is_unspaced_alphabet(character: str) -> bool:
    """Thai, Lao, Burmese and Khmer have no spaces either, but a letter alone means nothing."""
    return (
        "\u0e00" <= character <= "\u0eff" or "\u1000" <= character <= "\u109f" or "\u1780" <= character <= "\u17ff"
    )


def normalised(text: str) -> str:
    """Half-width kana, full-width Latin letters and decomposed text in their usual forms."""
    if text.isascii():
        return text
    import unicodedata  # Most messages do without it.

    # The acute accent is typed for an apostrophe, and would become a space.
    return unicodedata.normalize("NFKC", text.replace("´", "'"))


def _fold(code: int) -> str | None:
    """What a character becomes, as str.translate takes it."""
    character = chr(code)
    if character in _APOSTROPHES:
        return None
    if character in _CLAUSE_ENDS:
        return "\n"
    if code < 128:
        return character if character.isalnum() else " "
    if stands_alone(character) and character.isalnum():
        return f" {character} "
    return _without_accents(character)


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


def _stem(word: str) -> str:
    """Empty for a word that says nothing of the subject."""
    if word in entries("stop"):
        return ""
    if word == _BREAK or stands_alone(word[0]):
        return word
    if "а" <= word[0] <= "я":
        # Snowball's Russian stemmer takes the ends of loanwords for endings, and so splits their forms.
        return word[:5].rstrip("аеиоуыьэюя")
    if 1 < len(word) <= LONGEST_WORD and not word.isdigit():
        return str(english_stem(_american(word)))
    return ""


def _american(word: str) -> str:
    at = max(word.rfind("is"), word.rfind("ys")) + 1
    # The root decides, and not the whole word, or "cruises" would be respelt where "cruise" is not.
    if at > _LONGEST_PLAIN_ROOT and word.endswith(_BRITISH_ENDINGS):
        return f"{word[:at]}z{word[at + 1 :]}"
    return word


_FOLDING: dict[int, str | None] = Memo(_fold, MOST_REMEMBERED)
_STEMS: dict[str, str] = Memo(_stem, MOST_REMEMBERED)
_kinds: dict[str, str] = {}  # Of file, by pattern. Read on first use.


def _folded(text: str) -> str:
    """In lower case, without accents or apostrophes, and with a line break after each clause."""
    text = normalised(text).casefold()
    for symbol, name in _SYMBOL_NAMES:
        text = text.replace(symbol, name)
    folded = text.replace(". ", "\n")
    if not folded.isascii():
        # One such character would put the whole text on translate's slow path.
        folded = "\n".join([line.translate(_FOLDING) for line in folded.split("\n")])
        return _with_triples(folded) if any(map(is_unspaced_alphabet, set(folded))) else folded
    return folded.translate(_FOLDING)


def _with_triples(text: str) -> str:
    """Where no space shows a word's end, every run of three letters stands as a word."""
    pieces = []
    for is_unspaced, characters in groupby(text, is_unspaced_alphabet):
        run = "".join(characters)
        if is_unspaced:
            pieces += [run[at : at + 3] for at in range(max(1, len(run) - 2))]
        else:
            pieces.append(run)
    return " ".join(pieces)


def split_camel_case(name: str) -> str:
    """Puts a space wherever a capital follows a small letter."""
    marked = [f" {now}" if before.islower() and now.isupper() else now for before, now in pairwise(f" {name}")]
    return "".join(marked)


def clauses(text: str) -> list[list[str]]:
    return [found for clause in _folded(text).split("\n") if (found := clause.split())]


def words(text: str) -> list[str]:
    return _folded(text).split()


def stems(clause: list[str]) -> list[str]:
    return list(filter(None, map(_STEMS.__getitem__, clause)))


def stem_or_word(word: str) -> str:
    """For the job model, to which a function word says much, and one number no more than another."""
    return "0" if word.isdigit() else _STEMS[word] or word[:LONGEST_WORD]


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


def file_words(path: str) -> list[str]:
    """What a path says of its subject: its kind of file, and the words of its last folder and name."""
    parts = path.lower().replace("\\", "/").split("/")
    name = parts[-1]
    suffixes = [name[at:] for at, character in enumerate(name) if character == "."]
    patterns = [name, *suffixes[-2:], *(f"{folder}/" for folder in parts[-4:-1])]
    kinds = " ".join(_file_kinds().get(pattern, "") for pattern in patterns)
    return words(f"{kinds} {' '.join(parts[-2:])}")


def _file_kinds() -> dict[str, str]:
    if not _kinds:
        for line in lines("file_kinds"):
            patterns, _, kind = line.partition(": ")
            _kinds.update(dict.fromkeys(patterns.split(), kind))
    return _kinds
