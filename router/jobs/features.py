"""What the job model sees of a text. A feature is "KIND:TEXT"."""

from itertools import pairwise

from router.language.terms import stands_alone, stem_or_word

FRAGMENT = 4


def text_features(words: list[str]) -> set[str]:
    """Words, pairs of neighbours in their order, and fragments of words, which survive typos and endings."""
    stems = [stem_or_word(word) for word in words]
    features = {f"word:{stem}" for stem in stems}
    # "Merged the PR" reports what "merge the PR" asks for.
    features.update([f"form:{word}" for word, stem in zip(words, stems, strict=True) if stem not in (word, "0")])
    features.update([f"pair:{first} {second}" for first, second in pairwise(["^", *stems, "$"])])
    triples = zip(stems, stems[1:], stems[2:], strict=False)
    features.update(
        [f"pair:{first} {second} {third}" for first, second, third in triples if stands_alone(second[0])]
    )
    for marked in {f"<{word[:20]}>" for word in words if len(word) >= FRAGMENT}:
        features.update([f"fragment:{marked[at : at + FRAGMENT]}" for at in range(len(marked) - FRAGMENT + 1)])
    return features


def bag(kind: str, words: list[str]) -> set[str]:
    return {f"{kind}:{stem_or_word(word)}" for word in words}
