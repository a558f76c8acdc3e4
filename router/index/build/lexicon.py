"""Fits concept files into the tables that index/lexicon.py reads."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from router.index.build.tables import list_sections, posting_sections, spelling_sections, write_tables
from router.index.lexicon import PAIR_WEIGHT
from router.language.terms import key_of, text_terms, words
from router.lexicon.files import read_concepts

# How much each of a concept's texts says about a message, and about a skill.
ASKED = {"name": 1.0, "about": 1.5, "asks": 1.0, "words": 1.0, "foreign": 2.0}
ABOUT = {"name": 0.5, "about": 0.5, "asks": 0.05, "words": 0.15}
HALF_SATURATION = 1.8
# A word that asks for more concepts than this says little of any, and its faintest links only add noise.
MOST_ASKED, MOST_ABOUT = 24, 60


def write_lexicon(path: str, concept_files: list[str]) -> None:
    concepts, problems = read_concepts(concept_files)
    texts = [{"name": name, **concept} for name, concept in concepts.items()]
    said = {field: [text_terms(text[field]) for text in texts] for field in ASKED}
    every = [term for field in said.values() for terms in field for term in terms]
    keys, first, columns = np.unique(
        np.fromiter(map(key_of, every), np.uint32), return_index=True, return_inverse=True
    )
    lengths = [len(terms) for field in said.values() for terms in field]
    owners = np.repeat(np.tile(np.arange(len(texts), dtype=np.int32), len(said)), lengths)

    def saturated(weights: dict[str, float]) -> csr_array:
        each = np.repeat(np.repeat([weights.get(field, 0) for field in said], len(texts)), lengths)
        total = csr_array((each, (owners, columns.astype(np.int32))))
        total.eliminate_zeros()
        total.data /= total.data + HALF_SATURATION
        return total

    asked = saturated(ASKED)
    holders = np.bincount(asked.indices)
    rarity = TfidfTransformer().fit(asked).idf_ - 1  # Without its added 1, this is its `specificity`.
    rarity *= np.where([" " in every[at] for at in first.tolist()], PAIR_WEIGHT, 1)
    about = csr_array(saturated(ABOUT).multiply(rarity))
    about.eliminate_zeros()
    about = normalize(about)
    english = "\n".join(text[field] for text in texts for field in ("about", "asks", "words"))
    write_tables(
        path,
        posting_sections("asked", keys, [holders], asked, MOST_ASKED)
        | posting_sections("about", keys, [holders], about, MOST_ABOUT)
        | spelling_sections(set(words(english)))
        | list_sections("names", (name.encode() for name in concepts))
        | list_sections("problems", (problem.encode(errors="replace") for problem in problems)),
    )
