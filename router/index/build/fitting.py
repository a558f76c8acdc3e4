"""Fits an index. The heavy imports live here, and no message waits for them.

Fitting has two steps, so that a library too large for memory can be fitted in parts. Any batch of skills gives
its links, and all the links of any range of keys give those keys' postings.
"""

import marshal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from router.index import rare_pair_holders
from router.index.build.tables import Sections, list_sections, posting_sections, spelling_sections
from router.index.profile import HEADLINE, SINGLE, Profile
from router.language.terms import key_of
from router.storage.tables import Tables

# Postings only shortlist skills, which are then scored in full. Keeping the strongest holders
# makes a message's cost independent of the library's size.
STRONGEST_HOLDERS = 80

# That a skill holds a key, and how strongly. Only a term has places.
LINK = np.dtype([("key", np.uint32), ("skill", np.int32), ("weight", np.float64), ("places", np.uint8)])
Links = NDArray[Any]


def index_sections(profiles: list[Profile], beside: Tables | None = None) -> Sections:
    """`beside` is a layer that this one will be read with, so their weights must be on one scale."""
    terms = term_links(profiles)
    shared_scale = beside.array("terms.strongest") if beside else None
    strongest = shared_scale[0] if shared_scale else terms["weight"].max(initial=0)
    sections = term_postings(terms, len(profiles), strongest) | {"terms.strongest": np.array([strongest], float)}
    for name, weighted_keys in keys_by_table(profiles).items():
        sections |= link_sections(name, weighted_keys)
    sections["names.all"] = np.frombuffer(marshal.dumps([profile.name for profile in profiles]), np.uint8)
    return sections | spelling_sections(wording_of(profiles)) | profile_sections(profiles)


def keys_by_table(profiles: list[Profile]) -> dict[str, list[dict[int, float]]]:
    """What each skill is looked up by, other than its terms."""
    return {
        "concepts": [profile.concepts for profile in profiles],
        "jobs": [_job_keys(profile) for profile in profiles],
        "names": [dict.fromkeys(map(key_of, profile.spellings()), 1.0) for profile in profiles],
    }


def _job_keys(profile: Profile) -> dict[int, float]:
    breadth = profile.breadth
    return {key_of(job): min(1, chance * breadth) for job, chance in profile.jobs.items()}


def wording_of(profiles: list[Profile]) -> set[str]:
    return {word for profile in profiles for word in profile.wording.split()}


def profile_sections(profiles: list[Profile]) -> Sections:
    # A command file needs no frontmatter.
    flawed = [profile for profile in profiles if profile.problem and not profile.entry.is_command]
    return (
        list_sections("problems", (f"{p.entry.path}: {p.problem}".encode(errors="replace") for p in flawed))
        | list_sections("entries", (marshal.dumps(profile.entry.row()) for profile in profiles))
        | list_sections("profiles", (profile.packed for profile in profiles))
    )


def term_links(profiles: list[Profile]) -> Links:
    """Skills are numbered from 0. A pair of words is only counted, so its link has no weight."""
    sizes = [len(profile.weights) for profile in profiles]
    links = np.zeros(sum(sizes), LINK)
    links["key"] = np.frombuffer(b"".join(profile.keys for profile in profiles), np.uint32)
    links["skill"] = np.repeat(np.arange(len(profiles)), sizes)
    links["places"] = np.frombuffer(b"".join(profile.places for profile in profiles), np.uint8)
    is_single = links["places"] & SINGLE > 0
    if not is_single.any():
        return links
    weights = np.frombuffer(b"".join(profile.weights for profile in profiles), np.uint8)[is_single]
    _, columns = np.unique(links["key"][is_single], return_inverse=True)
    matrix = csr_array((weights.astype(np.float32), (links["skill"][is_single], columns.astype(np.int32))))
    # The geometric mean of raw weights and unit vectors, as the intent curve sees them.
    links["weight"][is_single] = np.sqrt(matrix.data * normalize(matrix).data)
    return links


def term_postings(links: Links, library_size: int, strongest: float) -> Sections:
    """`strongest` is the greatest weight of any term in the library."""
    if not strongest:
        return {}
    singles = links[links["places"] & SINGLE > 0]
    keys, holders = np.unique(links["key"], return_counts=True)
    # Most pairs are too rare even to be counted.
    is_kept = holders > rare_pair_holders(library_size)
    is_kept[np.searchsorted(keys, np.unique(singles["key"]))] = True
    keys, holders = keys[is_kept], holders[is_kept]
    columns = np.searchsorted(keys, singles["key"])
    headliners = np.bincount(columns, singles["places"] & HEADLINE > 0, len(keys))
    weights = singles["weight"].astype(np.float32)
    matrix = csr_array((weights, (singles["skill"], columns)), (library_size, len(keys)))
    shares = matrix / np.float32(strongest)
    return posting_sections("terms", keys, [holders, headliners], shares, STRONGEST_HOLDERS)


def link_sections(
    name: str, links: list[dict[int, float]], most: int = STRONGEST_HOLDERS, scale: int = 255
) -> Sections:
    """Turns each skill's weighted keys into each key's skills."""
    return key_postings(name, key_links(links), most, scale)


def key_links(weighted_keys: list[dict[int, float]]) -> Links:
    """Skills are numbered from 0."""
    if not any(weighted_keys):
        return np.zeros(0, LINK)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(weighted_keys).tocoo()
    links = np.zeros(matrix.nnz, LINK)
    links["key"] = np.array(vectorizer.feature_names_)[matrix.col]
    links["skill"] = matrix.row
    links["weight"] = matrix.data
    return links


def key_postings(name: str, links: Links, most: int = STRONGEST_HOLDERS, scale: int = 255) -> Sections:
    if not len(links):
        return {}
    keys, columns, holders = np.unique(links["key"], return_inverse=True, return_counts=True)
    matrix = csr_array((links["weight"], (links["skill"], columns)))
    return posting_sections(name, keys, [holders], matrix, most, scale)
