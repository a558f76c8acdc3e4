"""Which jobs a skill does, going by its own text."""

from router.jobs import JOBS, SCOPES, Chances
from router.jobs.classifier import bag, open_classifier, shipped, text_features
from router.language.frequency import PROPER, frequency
from router.language.terms import stems, words

OPENING, LONGEST = 10, 70
FAINT = 0.03

classifier = open_classifier(shipped("skills"))


def jobs_done(name: str, description: str) -> tuple[Chances, Chances]:
    """The chance that it does each job, less the faint ones, and the chance of each scope."""
    chances = classifier.chances(skill_features(name, description))
    return {job: chances[job] for job in JOBS if chances[job] >= FAINT}, {scope: chances[scope] for scope in SCOPES}


def skill_features(name: str, description: str) -> set[str]:
    """A name counts as the words that it is made of, so a skill that was never seen is judged like any other."""
    named, described = words(name), words(description)[:LONGEST]
    features = text_features(named + described) | bag("name", named) | bag("opens", described[:OPENING])
    features.add(f"shape:name of {min(4, len(named))}")
    features.add(f"shape:length {len(described).bit_length()}")
    # A skill that names a product, or a rare subject, suits little of its job.
    for place, said in (("name", named), ("opening", described[: 2 * OPENING])):
        known = [frequency(stem) for stem in stems(said) if stem.isascii()]
        products = sum([word.proper >= PROPER for word in known])
        features.add(f"shape:{place} with {min(3, products)} products")
        features.add(f"shape:{place} of rarity {max([word.rarity for word in known], default=0):.0f}")
    return features
