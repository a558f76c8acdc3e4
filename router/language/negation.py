"""Takes what is not wanted out of a sentence."""

from router.language.wordlists import entries, phrase_length

DETERMINERS = frozenset(("the", "a", "an", "this", "these", "my", "our", "some", "any"))
_TURNING_WORDS = frozenset(("but", "just", "instead", "only", "so", "then", "because"))
# After a subject, "don't" reports a symptom ("the totals don't add up") and forbids nothing.
_STATEMENT_NEGATIONS = frozenset(("dont", "do", "never", "skip"))
_BEFORE_A_PROHIBITION = frozenset(("and", "but", "please", "pls", "so", "just", "also", "i", "we", "you", "ok"))
_NOT_A_LIST_ITEM = _TURNING_WORDS | {"i", "we", "it", "its", "please", "can", "could", "how", "what", "why"}


def wanted_clauses(clauses: list[list[str]]) -> list[list[str]]:
    """The clauses without what they negate: "don't X but Y" leaves Y, and "don't X, Y or Z" nothing."""
    wanted: list[list[str]] = []
    last_choice = max((at for at, clause in enumerate(clauses) if "or" in clause or "nor" in clause), default=0)
    negated = False
    for at, clause in enumerate(clauses):
        # In doubt it is one more thing not wanted: silence costs less than invoking what was refused.
        is_item = at <= last_choice and clause[0] not in _NOT_A_LIST_ITEM and not opens_an_order(clause, 0)
        negated = _add_wanted(clause, negated and is_item, wanted)
    return [clause for clause in wanted if clause]


def opens_an_order(clause: list[str], at: int) -> bool:
    """Whether a verb with an object starts here, though no comma says so: "... speed up the query"."""
    follows = clause[at + 1] if at + 1 < len(clause) else ""
    has_object = follows in DETERMINERS or follows in ("up", "me")
    is_governed = at > 0 and (clause[at - 1] in DETERMINERS or clause[at - 1] in ("to", "or", "nor"))
    return has_object and not is_governed and clause[at] in entries("task_verbs")


def _add_wanted(clause: list[str], negated: bool, wanted: list[list[str]]) -> bool:
    """Returns whether the clause ends inside a negation."""
    # Japanese, and German at times, negates what comes before.
    ends = (at + length for at in range(len(clause)) if (length := phrase_length("negation_endings", clause, at)))
    clause = clause[max(ends, default=0) :]
    wanted.append([])
    has_object = False  # Until the negated verb has its object, the next verb is still part of it.
    for at, word in enumerate(clause):
        if negated and (word in _TURNING_WORDS or (has_object and opens_an_order(clause, at))):
            negated = False
            wanted.append([])
        negated = negated or _negates(clause, at)
        has_object = negated and (has_object or word in DETERMINERS or word in ("that", "anything"))
        if not negated:
            wanted[-1].append(word)
    return negated


def _negates(clause: list[str], at: int) -> bool:
    is_order = at == 0 or clause[at - 1] in _BEFORE_A_PROHIBITION
    if clause[at] in ("stop", "quit") and at + 1 < len(clause):
        # "Stop leaking memory" asks for a fix; "stop writing notes" forbids.
        return is_order and clause[at + 1].endswith("ing") and clause[at + 1] not in entries("trouble")
    if not phrase_length("negation", clause, at) or phrase_length("not_negation", clause, at):
        return False
    return is_order or clause[at] not in _STATEMENT_NEGATIONS
