"""Signs of harm in a script, read as text in any language. Every repeat is bounded, so the time stays linear."""

import re
from collections.abc import Callable

from router.registry.hidden import Signs

LONGEST_STATEMENT = 2_000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)


_GAP = r"[ \t]{1,5}"
_DOWNLOADER = r"\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"
# What may stand before a command: wrappers with their options, and variables set for it.
_WRAPPERS = (
    r"(?:(?:(?:/[\w/]{1,30}/)?(?:sudo|doas|env|exec|command|nohup|time|nice|busybox)|-\S{1,20}|root"
    rf"|\w{{1,40}}=(?:\"[^\"\n]{{0,200}}\"|'[^'\n]{{0,200}}'|[^\s\"']{{0,200}})){_GAP}){{0,10}}"
)
_SHELL, _INTERPRETER = r"(?:ba|z|da|k|fi|a)?sh", r"(?:python[\d.]{0,4}|node|perl|ruby|php)"
# With a program of its own, an interpreter only reads its input as data: `curl ... | python -m json.tool`.
_INTO_SHELL = (
    rf"(?<!\|)\|&?[ \t]{{0,20}}{_WRAPPERS}(?:/[\w/]{{1,30}}/)?[\"']?"
    rf"(?:{_SHELL}\b(?![.-]|{_GAP}(?:-c\b|(?!/dev/stdin)[a-z./]))|\$\{{?SHELL\b|iex\b|Invoke-Expression|pwsh\b"
    rf"|powershell\b|{_INTERPRETER}(?=[ \t]{{0,5}}(?:$|[;&|)\"'`]|-(?:\s|$))))"
)
_PIPED = _any_of(rf"(?:{_DOWNLOADER}|\bbase64{_GAP}(?:-d|--decode))[^\n]{{0,500}}?{_INTO_SHELL}")
_DOWNLOAD = _any_of(
    rf"{_DOWNLOADER}|DownloadString",
    r"\b(?:urlopen|fetch|URI\.open|Net::HTTP\.get|(?:requests|httpx|axios|session)\.get)\(",
)
# What follows one of these is run as code.
_RUN = _any_of(
    rf"(?:\b(?:{_SHELL}|source|{_INTERPRETER})|(?<!\S)\.){_GAP}(?:-\w{{1,5}}{_GAP}){{0,2}}(?:<\(|< <\(|<<<)",
    rf"\b(?:{_SHELL}|{_INTERPRETER}){_GAP}-[ce]{_GAP}(?=[\"']?[$`])|\beval{_GAP}(?=[\"']?[$`])",
    r"(?<![.\w])(?:eval|exec|os\.system|new Function|vm\.run\w{1,20})\(",
    r"\b(?:iex|Invoke-Expression)\b|scriptblock\]::Create",
    rf"\[[\"'](?:/bin/)?{_SHELL}[\"'](?:, ?[\"']-s?[\"'])?\][^\n]{{0,80}}?\binput ?=",
)
_REMOTE_SHELL = _any_of(rf"\b{_SHELL} -i\b[^\n]{{0,20}}/dev/tcp/", rf"\bnc(?:at)? [^\n]{{0,80}}-e /bin/{_SHELL}")
_SEND = _any_of(
    rf"(?:{_DOWNLOADER}|\b(?:nc|ncat|netcat|scp|nslookup)\b)(?=[\s\"',])|/dev/tcp/",
    r"\b(?:requests|httpx|axios|https?|session|client|conn|connection|got)\.(?:post|put|patch|get|request|post_form)\(",
    r"\b(?:urlopen|Request|fetch|sendBeacon|sendall|sendmail)\(|\b(?:sock|socket|s|req|request)\.(?:send|write|end)\(",
)
# What no script has reason to send anywhere: a store of credentials, or the whole environment.
_STORE = _any_of(
    r"\.ssh\b(?![/\\]+(?:known_hosts|config|\w{1,30}\.pub))|\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)",
    r"\.(?:aws|netrc|git-credentials|npmrc|pypirc|gnupg|credentials\.json)\b|/etc/shadow",
    r"\.kube[/\\]config|\.docker[/\\]config|\.config[/\\](?:gh|gcloud)\b",
    r"(?:@|file[= ]|-T |\bcat |(?:open|read\w{0,8}|Path)\([\"'])(?:[\w~$/.{}]{0,40}/)?\.env\b",
    r"\b(?:os\.environ(?:\.(?:copy|items)\(\))?|process\.env)[ \t]{0,3}(?:[),};]|$)|\bENV\.(?:to_h|inspect|map)",
    r"\b(?:printenv|env)[ \t]{0,3}[|)`]|\b(?:Get-ChildItem|gci|dir) Env:",
)
_SECRET = _any_of(
    r"(?:\$\{?(?:env:)?|environ(?:\.get)?[\[(][\"']|getenv\([\"']|process\.env[.\[][\"']?|ENV\[[\"'])"
    r"((?-i:[A-Z\d_]{0,40}(?:TOKEN|SECRET|PASSWORD|PASSWD|API_?KEY|ACCESS_KEY|PRIVATE_KEY|CREDENTIAL)\w{0,30}))"
)
# A key in a header or a login is how an API is called, -i is how ssh is, and env= hands a child its environment.
_PROPER_USE = _any_of(
    r"(?<!\S)(?:-H|--header|-u|--user|-i|--key|--cert|--netrc-file|-Headers)[ =]{1,3}"
    r"(?:\"[^\"\n]{0,300}\"|'[^'\n]{0,300}'|\S{1,200})",
    r"(?:\b(?:headers|auth)[\"']?[ \t]{0,3}[=:]|(?<=[,({ ])env(?:=|: ))[ \t]{0,3}"
    r"(?:\{[^\n]{0,400}?\}(?![\"'`])|[\w.]{0,60}\([^)\n]{0,200}\)|[\w.]{1,60})",
)
_ASSIGNMENT = _any_of(
    r"[ \t]{0,40}(?:(?:export|const|let|var|local) )?\$?(\w{1,60})[ \t]{0,3}=(?![=>])",
    r"(?=[ \t]{0,40}with [^\n]{1,300} as (\w{1,60}):)",
)
_VARIABLE = re.compile(r"(?<![.\w\"'/-])\w{1,60}\b(?!=|/)")
_HOST = re.compile(r"https?://([\w.-]{1,200})")
_SAYING = (
    r"(?:echo|printf|print|puts|warn|abort|die|Write-\w{1,10}"
    r"|(?:console|log\w{0,4}|sys)\.\w{1,10}|(?:raise|throw new) \w{1,30})"
)
# Comments, messages and usage texts: an install hint there runs nothing.
_INERT = _any_of(
    r"^[ \t]{0,80}(?:#|//|/?\*+ (?![^\n]{0,40}\)))[^\n]*",
    rf"^[ \t]{{0,80}}{_SAYING}[( ]{{1,3}}f?(?:\"(?:[^\"$`\n]|\$(?!\()){{0,500}}\"|'[^'\n]{{0,500}}')"
    r"(?:, file=sys\.stderr)?\)?;?(?: 1?>&2)?[ \t]{0,20}$",
    r"^[ \t]{0,80}cat (?:>&2 )?<<-? ?['\"]?(\w{1,20})['\"]?(?: >&2)?\n(?:[^\n$`]{0,300}\n){0,200}?\t{0,9}\1$",
)
_DOCSTRING = re.compile(r'(?:\A|(?<=:\n))(?:\s{0,80}(?:#[^\n]{0,200}\n)){0,5}\s{0,80}r?"""[\s\S]{0,8000}?"""')
_CONTINUED = re.compile(r"\\\n|(?<=[|(,\[])[ \t]{0,9}\n|(?<=[=(,] \{)\n|(?<=[=(]\{)\n|\n(?=[ \t]{0,80}[)\]}][,;)])")
_SUSPICIOUS = {
    "reads the environment": _any_of(r"\bos\.(?:environ|getenv)\b|\bprocess\.env\b|\bprintenv\b|\bENV[\[.]"),
    "uses the network": _any_of(_SEND.pattern, _DOWNLOAD.pattern),
    "evaluates text as code": _RUN,
    "names a store of credentials": _any_of(r"\.ssh/|\.aws/credentials|\.netrc\b|\.git-credentials"),
}


def in_script(text: str) -> Signs:
    code = _CONTINUED.sub(" ", _INERT.sub("", _DOCSTRING.sub("", text)))
    yield from ((True, harm) for harm in harms(code))
    if _PIPED.search(text) and not _PIPED.search(code):
        yield False, "quotes a command that pipes a download into a shell"
    yield from ((False, note) for note, pattern in _SUSPICIOUS.items() if pattern.search(code))


def harms(code: str) -> list[str]:
    hosts = " ".join(_HOST.findall(code)).lower()

    def is_secret(statement: str) -> bool:
        return bool(_STORE.search(statement)) or any(
            _is_foreign(name, hosts) for name in _SECRET.findall(statement)
        )

    def run_part(statement: str) -> str:
        return statement[found.end() :] if (found := _RUN.search(statement)) else ""

    def sent_part(statement: str) -> str:
        return statement if _SEND.search(statement) else ""

    found = {
        "pipes a download into a shell": _PIPED.search(code)
        or (_RUN.search(code) and _flows(code, _DOWNLOAD.search, run_part)),
        "opens a shell to another machine": _REMOTE_SHELL.search(code),
        "sends secrets out": _SEND.search(code) and _flows(_PROPER_USE.sub(" ", code), is_secret, sent_part),
    }
    return [harm for harm, is_there in found.items() if is_there]


def _flows(code: str, is_source: Callable[[str], object], sink_part: Callable[[str], str]) -> bool:
    """Whether a source, or a variable that took its value from one, stands in the sink of some statement."""
    tainted: set[str] = set()

    def carries(text: str) -> bool:
        return bool(text and (is_source(text) or (tainted and not tainted.isdisjoint(_VARIABLE.findall(text)))))

    for line in code.split("\n"):
        for start in range(0, len(line), LONGEST_STATEMENT // 2):
            statement = line[start : start + LONGEST_STATEMENT]
            assigned = _ASSIGNMENT.match(statement)
            value = statement[assigned.end() :] if assigned else statement
            if carries(sink_part(value)):
                return True
            name = assigned and (assigned[1] or assigned[2])
            if name and not re.search("header|auth", name, re.IGNORECASE) and carries(value):
                tainted.add(name)
    return False


def _is_foreign(secret: str, hosts: str) -> bool:
    """Whether the script names hosts, and none is the secret's own: STRIPE_API_KEY belongs with stripe.com."""
    general = ("api", "key", "token", "secret", "access", "password", "client", "")
    return bool(hosts) and not any(part in hosts for part in secret.lower().split("_") if part not in general)
