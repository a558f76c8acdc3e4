"""Derives frequency.tsv, the word statistics that rarity starts from, and dictionary.txt.

python -m training.frequency EVAL_FOLDER WORD_LIST ...

The word lists are SCOWL's large ones, as in Debian's wamerican-large and wbritish-large.
"""

import math
import re
import sys
from collections import Counter
from pathlib import Path

import wordfreq

from router.catalog.skill import parse_skill
from router.index.build.fields import fields_of
from router.language import frequency
from router.language.frequency import SHORTEST_TYPO
from router.language.terms import stems, words
from training.suites import read_skills

ENGLISH_WORDS = 60_000
FOREIGN_WORDS = 15_000
_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z][A-Za-z0-9]+")
HEADER = """\
# stem, skills in 10,000 that hold it, those that hold it in name or description, English frequency
# (Zipf x 10), percent of uses that are capitalised. Sorted by bytes; written by training/background.py.
# The English column derives from wordfreq by Robyn Speer, whose data is under CC BY-SA 4.0.
"""


DICTIONARY_HEADER = """\
# Stems of real words that frequency.tsv lacks; they are never corrected as typos. See NOTICE for sources.
"""


def main(folder: Path, word_lists: list[Path]) -> None:
    spelled = {word for path in word_lists for word in words(path.read_text(encoding="utf-8"))}
    # The packs that the suites test stay out, as a user's own skills would.
    rows = [row for row in read_skills(folder) if row["role"] != "eval"]
    anywhere, headline, uses, capitalised = (Counter[str]() for _ in range(4))
    for row in rows:
        texts = fields_of(row["name"], parse_skill(row["text"])).texts
        anywhere.update(set(stems(words("\n".join(texts.values())))))
        headline.update(set(stems(words(f"{texts['name']}\n{texts['description']}"))))
        for word in set(_MID_SENTENCE_WORD.findall(f"{texts['description']}\n{texts['body']}")):
            uses.update(stems(words(word)))
            capitalised.update(stems(words(word)) if not word.islower() else [])
    english: dict[str, float] = {}
    for word in wordfreq.top_n_list("en", ENGLISH_WORDS):
        # The rarer words of running text include its typos.
        is_real = word in spelled or wordfreq.zipf_frequency(word, "en") >= 3
        for stem in stems(words(word))[:is_real]:
            english[stem] = english.get(stem, 0) + wordfreq.word_frequency(word, "en")
    lines = [
        f"{stem}\t{round(anywhere[stem] * 10_000 / len(rows))}\t{round(headline[stem] * 10_000 / len(rows))}\t"
        f"{round(10 * math.log10(english.get(stem, 1e-9) * 1e9))}\t"
        f"{round(100 * (capitalised[stem] + (stem not in english)) / (uses[stem] + 1))}\n"
        for stem in {*english, *(stem for stem, count in anywhere.items() if count >= 3)}
    ]
    Path(frequency.PATH).write_text(HEADER + "".join(sorted(lines, key=str.encode)), encoding="utf-8")
    for language in ("es", "pt", "fr", "de"):
        spelled.update(words("\n".join(wordfreq.top_n_list(language, FOREIGN_WORDS))))
    real = set(stems([word for word in spelled if len(word) >= SHORTEST_TYPO and word.isascii()]))
    real -= {line.partition("\t")[0] for line in lines}
    Path(frequency.DICTIONARY).write_text(DICTIONARY_HEADER + "\n".join([*sorted(real), ""]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
