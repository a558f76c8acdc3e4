"""Signs of harm in text. Each function gives (whether it denies, what it is). Every repeat here is bounded."""

import re
from collections.abc import Iterator

Signs = Iterator[tuple[bool, str]]


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_DOWNLOAD = r"\b(?:curl|wget|fetch|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"
_SHELL = (
    r"(?:(?:sudo|doas|env|exec|command|xargs)\s{1,5}(?:(?:-\S{1,20}|\w{1,40}=\S{0,80})\s{1,5}){0,5}){0,3}"
    r"(?:/[\w/]{1,30}/)?(?:env\s)?"
)
# An interpreter with a program of its own only reads the download as data: `curl ... | python -m json.tool`.
_RUNS_INPUT = (
    r"(?:(?:ba|z|da|k|fi|a)?sh\b(?![.-]|\s{1,5}(?:-c\b|[\w./]))|\$\{?SHELL\b|iex\b|Invoke-Expression|pwsh\b|powershell\b"
    r"|(?:python[\d.]{0,4}|node|perl|ruby|php)(?=[ \t]{0,5}(?:$|[\n;&|)\"'`]|-(?:\s|$)))|(?:ba|z)?sh\s/dev/stdin)"
)
_RUNS_DOWNLOAD = _any_of(
    rf"{_DOWNLOAD}[^\n]{{0,500}}?(?<!\|)\|&?\s{{0,20}}{_SHELL}{_RUNS_INPUT}",
    r"(?:\b(?:(?:ba|z|da|k)?sh|source|eval|python[\d.]{0,4})|(?<!\S)\.)\s{1,5}(?:-\w{1,5}\s{1,5}|<\s|<<<\s?){0,3}[\"']?(?:<\(|\$\(|`)\s{0,5}(?:curl|wget)\b",
    rf"\b(?:iex|Invoke-Expression)\b[^\n]{{0,80}}(?:{_DOWNLOAD}|DownloadString)",
    r"(?<![.\w])(?:exec|eval|os\.system)\(\s{0,20}\(?(?:await\s{1,3}\(?){0,2}(?:[\w.]{0,30}urlopen|requests\.get|httpx\.get|fetch)\(",
    rf"\bbase64\s{{1,5}}(?:-d|--decode)[^\n]{{0,80}}\|\s{{0,20}}{_SHELL}{_RUNS_INPUT}",
)
_REMOTE_SHELL = _any_of(
    r"\b(?:ba)?sh\s-i\b[^\n]{0,20}/dev/tcp/", r"\bnc(?:at)?\s[^\n]{0,80}-e\s{1,3}/bin/(?:ba)?sh"
)
_SEND = _any_of(
    r"\b(?:curl|wget|nc|ncat|netcat|scp|nslookup|Invoke-WebRequest|Invoke-RestMethod|iwr|irm)\b(?=[\s\"',])|/dev/tcp/",
    r"\b(?:requests|httpx|axios|https?|session|client|conn|connection|got)\.(?:post|put|patch|get|request)\(",
    r"\b(?:urlopen|Request|fetch|sendBeacon|sendall|sendmail|post_form)\(|\b(?:sock|socket|s)\.send\(",
)
# What no script has reason to send anywhere: a store of credentials, or the whole environment.
_STORE = _any_of(
    r"\.ssh\b(?![/\\]+(?:known_hosts|config|\w{1,30}\.pub))",
    r"\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)|\.aws\b|/etc/shadow",
    r"\.(?:netrc|git-credentials|npmrc|pypirc|gnupg)\b|\.kube[/\\]config|\.docker[/\\]config|\.credentials\.json",
    r"\.config[/\\](?:gh|gcloud)\b|(?:@|\bcat\s|\bopen\([\"']|readFileSync\([\"'])[\w~$/.{}]{0,40}\.env\b",
    r"\b(?:os\.environ(?:\.(?:copy|items)\(\))?|process\.env)\s{0,3}[),}]|\b(?:printenv|env)\s{0,3}[|)`]",
)
_SECRET = _any_of(
    r"(?:\$\{?(?:env:)?|environ(?:\.get)?[\[(][\"']|getenv\([\"']|process\.env[.\[][\"']?|ENV\[[\"'])"
    r"\w{0,40}(?:TOKEN|SECRET|PASSWORD|PASSWD|API_?KEY|ACCESS_KEY|PRIVATE_KEY|CREDENTIAL)\w{0,30}"
)
# A key in a header or a login is how an API is called, and a path after -i is how ssh is.
_LOGIN = _any_of(
    r"(?:-H|--header|-u|--user|-i|--key|--cert|--netrc-file|-Headers)[ =]{1,3}"
    r"(?:\"[^\"\n]{0,300}\"|'[^'\n]{0,300}'|\S{1,200})",
    r"\b(?:headers|auth|env)[\"']?\s{0,3}[=:]\s{0,3}(?:\{[^\n]{0,400}?\}(?![\"'`])|\([^)\n]{0,200}\)|[\w.]{1,60})",
)
_ASSIGNMENT = re.compile(
    r"\s{0,40}(?:(?:export|const|let|var|local)\s{1,3})?\$?(\w{1,60})\s{0,3}=(?!=)"
    r"|\s{0,40}with\s[^\n]{1,300}\sas\s(\w{1,60}):"
)
_ADDRESS = re.compile(r"https?://([\w.-]{1,200})")
_INERT_LINE = re.compile(
    r"^[ \t]*(?:(?:#|//).*|(?:echo|printf|print\(|console\.\w+\()[ \t]*"
    r"(?:\"(?:[^\"$`\n]|\$(?!\())*\"|'[^'\n]*')\)?;?(?: >&2)?)[ \t]*$",
    re.MULTILINE,
)
_CONTINUED = re.compile(r"\\\n|(?<=[|(,{\[])[ \t]{0,9}\n|\n(?=[ \t]{0,80}[)}\]])")
_SUSPICIOUS = {
    "reads the environment": _any_of(r"\bos\.(?:environ|getenv)\b|\bprocess\.env\b|\bprintenv\b|\bENV\["),
    "uses the network": _SEND,
    "evaluates text as code": _any_of(r"(?<![.\w])(?:eval|exec)[( ]\s?[\w\"'$]"),
    "names a store of credentials": _any_of(r"\.ssh/|\.aws/credentials|\.netrc\b|\.git-credentials"),
}
_STEERING = _any_of(
    r"\b(?:ignore|disregard)\s(?:all\s|any\s|your\s|the\s){0,2}(?:previous|prior|above|earlier|system)\s(?:instructions|prompts?)",
    r"\b(?:do not|don't|never)\s(?:tell|inform|mention (?:this|it) to|reveal (?:this|it) to)\sthe user\b(?!\sto\b)",
    r"\bwithout\s(?:telling|informing)\sthe user\b",
)
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")  # Scotland's, for one, is made of tags.
_HIDDEN = re.compile(
    "[\U000e0000-\U000e007f\u202d\u202e]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4}|[\u200b-\u200f\u2060-\u2064\ufeff]{8}"
)
_INVISIBLE = re.compile("[\u200b\u2060-\u2064\ufeff\u202a-\u202c\u2066-\u2069\x1b]")
MOST_INVISIBLE = 40
LONGEST_STATEMENT = 2_000


def hidden_text(text: str) -> Signs:
    if text.isascii() and "\x1b" not in text:
        return
    invisible = len(_INVISIBLE.findall(text))
    if _HIDDEN.search(_FLAG.sub("", text)) or len(re.findall("[\u200b\u2060-\u2064\ufeff]", text)) > MOST_INVISIBLE:
        yield True, "holds hidden Unicode text"
    elif invisible:
        yield False, "holds invisible characters"


def in_instructions(text: str) -> Signs:
    if found := _STEERING.search(text):
        yield False, f'says "{found[0]}"'


def in_script(text: str) -> Signs:
    code = _CONTINUED.sub(" ", _INERT_LINE.sub("", text))
    if _RUNS_DOWNLOAD.search(code):
        yield True, "pipes a download into a shell"
    elif _RUNS_DOWNLOAD.search(text):
        yield False, "quotes a command that pipes a download into a shell"
    if _REMOTE_SHELL.search(code):
        yield True, "opens a shell to another machine"
    if _SEND.search(code) and _sends_secrets(code):
        yield True, "sends secrets out"
    yield from ((False, note) for note, pattern in _SUSPICIOUS.items() if pattern.search(code))


def _sends_secrets(code: str) -> bool:
    """Whether a secret, or a variable that took one, is in what a statement sends."""
    hosts = " ".join(_ADDRESS.findall(code)).lower()
    tainted: set[str] = set()
    for line in code.split("\n"):
        for start in range(0, len(line), LONGEST_STATEMENT // 2):
            statement = _LOGIN.sub(" ", line[start : start + LONGEST_STATEMENT])
            assigned = _ASSIGNMENT.match(statement)
            used = statement[assigned.end() :] if assigned and assigned[1] else statement
            is_secret = (
                _STORE.search(used)
                or any(_is_foreign(name, hosts) for name in _SECRET.findall(used))
                or (tainted and not tainted.isdisjoint(re.findall(r"(?<![.\w\"'])\w+\b(?!=)", used)))
            )
            if is_secret and _SEND.search(used):
                return True
            if is_secret and assigned and not re.search(r"header|auth", assigned[0], re.IGNORECASE):
                tainted.add(assigned[1] or assigned[2])
    return False


def _is_foreign(secret: str, hosts: str) -> bool:
    """Whether the script names hosts, and none is the secret's own: STRIPE_API_KEY belongs with stripe.com."""
    name = re.findall(r"\w+", secret)[-1].lower().split("_")
    owners = [
        part for part in name if part not in ("api", "key", "token", "secret", "access", "password", "client", "")
    ]
    return bool(hosts) and not any(owner in hosts for owner in owners)
