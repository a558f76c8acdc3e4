"""Which jobs a message asks for."""

from router.jobs import JOBS, Chances
from router.jobs.classifier import bag, open_classifier, shipped, text_features
from router.language.never_activate import length_of, silence_rule_for
from router.language.request import Request
from router.language.terms import stems, words
from router.language.wordlists import entries

# The request stands at one end of a long message.
HEAD, TAIL = 60, 30
# Up to this many words, a message may lean on the agent's last reply: "yes, do that".
SHORT = 8
END_OF_REPLY = 120
CLEARLY = 0.7
ONLY_AN_ANSWER = "only_an_answer"
_ANSWERS = ("y", "yes", "yeah", "yep", "yup")
MARKS = '?`@!:/"'

classifier = open_classifier(shipped("turns"))


class Message:
    """A message as the scorer takes it."""

    def __init__(self, request: Request, jobs: Chances, silence: str = "") -> None:
        self.request = request
        self.jobs = jobs
        self.silence = silence  # The code of the never-activate rule that applies.


def read_message(request: Request, reply: str = "") -> Message:
    """`reply` is the agent's last. The job model is asked first, because it can overrule the plain rules."""
    jobs = jobs_asked(request, reply)
    return Message(request, jobs, _silence(request, jobs))


def jobs_asked(request: Request, reply: str = "") -> Chances:
    """The chance of each job, and of each kind of message that has none."""
    return classifier.chances(turn_features(request, reply))


def _silence(request: Request, chances: Chances) -> str:
    if rule := silence_rule_for(request, has_job(chances)):
        return rule
    label = max(chances, key=chances.__getitem__)
    is_answer = label == "run" and "".join(request.words[:1]) in _ANSWERS
    is_status = label == "ack" and chances[label] >= CLEARLY
    return ONLY_AN_ANSWER if is_short(request) and (is_answer or is_status) else ""


def has_job(chances: Chances) -> bool:
    return any(chances.get(job, 0) >= 0.5 for job in JOBS)


def is_short(request: Request) -> bool:
    return length_of(request) <= SHORT and not request.mentioned


def turn_features(request: Request, reply: str) -> set[str]:
    written = words(request.written)
    ends = written if len(written) <= HEAD + TAIL else written[:HEAD] + written[-TAIL:]
    # The subject of a path, a quotation or a negated clause is not asked for. The rest may tell of a fault.
    asked = set(request.words)
    aside = {word for word in set(ends) - asked if stems([word]) and word not in entries("trouble+negation")}
    said = [word for word in ends if word not in aside]
    features = text_features(said) | bag("pasted", words(request.mentioned)[:40])
    features |= bag("aside", list(aside))
    features |= bag("opens", [clause[0] for clause in request.clauses[:12]])
    features |= {f"shape:{mark}" for mark in MARKS if mark in request.written}
    features |= {
        f"shape:length {len(written).bit_length()}",
        f"shape:pasted {len(request.mentioned).bit_length() // 2}",
    }
    if request.written.rstrip().endswith("?"):
        features.add("shape:question")
    if is_short(request):
        features |= bag("reply", words(reply[-END_OF_REPLY:]))
    return features
