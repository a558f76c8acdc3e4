"""Fits an index. The heavy imports live here, and no message waits for them."""

import marshal

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from router.index.build.tables import Sections, list_sections, posting_sections, spelling_sections
from router.index.profile import HEADLINE, SINGLE, Profile
from router.index.store import rare_pair_holders
from router.language.terms import key_of

# Postings only shortlist skills, which are then scored in full. Keeping the strongest holders
# makes a message's cost independent of the library's size.
STRONGEST_HOLDERS = 80


def index_sections(profiles: list[Profile]) -> Sections:
    # A command file needs no frontmatter.
    flawed = [profile for profile in profiles if profile.problem and not profile.entry.is_command]
    return (
        _term_sections(profiles)
        | link_sections("concepts", [profile.concepts for profile in profiles])
        | link_sections("jobs", list(map(_job_links, profiles)))
        | link_sections("names", [dict.fromkeys(map(key_of, profile.spellings()), 1.0) for profile in profiles])
        | spelling_sections({word for profile in profiles for word in profile.wording.split()})
        | list_sections("problems", (f"{p.entry.path}: {p.problem}".encode(errors="replace") for p in flawed))
        | list_sections("entries", (marshal.dumps(profile.entry.row()) for profile in profiles))
        | list_sections("profiles", (profile.packed for profile in profiles))
    )


def _job_links(profile: Profile) -> dict[int, float]:
    return {key_of(job): min(1, chance * profile.breadth) for job, chance in profile.jobs.items()}


def _term_sections(profiles: list[Profile]) -> Sections:
    places = np.frombuffer(b"".join(profile.places for profile in profiles), np.uint8)
    single = places & SINGLE > 0
    if not single.any():
        return {}
    every_key = np.frombuffer(b"".join(profile.keys for profile in profiles), np.uint32)
    keys, holders = np.unique(every_key, return_counts=True)
    # Pairs need only a count, and most are too rare even for that.
    kept = holders > rare_pair_holders(len(profiles))
    kept[np.searchsorted(keys, np.unique(every_key[single]))] = True
    keys, holders = keys[kept], holders[kept]
    columns = np.searchsorted(keys, every_key[single]).astype(np.int32)
    weights = np.frombuffer(b"".join(profile.weights for profile in profiles), np.uint8)[single]
    owners = np.repeat(np.arange(len(profiles), dtype=np.int32), [len(p.weights) for p in profiles])[single]
    headliners = np.bincount(columns, places[single] & HEADLINE > 0, len(keys))
    matrix = csr_array((weights.astype(np.float32), (owners, columns)), (len(profiles), len(keys)))
    # The geometric mean of raw weights and unit vectors, as the intent curve sees them.
    matrix.data = np.sqrt(matrix.data * normalize(matrix).data)
    return posting_sections("terms", keys, [holders, headliners], matrix / matrix.max(), STRONGEST_HOLDERS)


def link_sections(
    name: str, links: list[dict[int, float]], most: int = STRONGEST_HOLDERS, scale: int = 255
) -> Sections:
    """Turns each skill's weighted keys into each key's skills."""
    if not any(links):
        return {}
    vectorizer = DictVectorizer()
    matrix = csr_array(vectorizer.fit_transform(links))
    keys = np.array(vectorizer.feature_names_)
    return posting_sections(name, keys, [np.bincount(matrix.indices)], matrix, most, scale)
