"""Signs of harm in a script, read as text in any language. Every repeat is bounded, so the time stays linear."""

import re
from collections.abc import Callable

from router.registry.scan.hidden import Signs

LONGEST_STATEMENT = 2_000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)


_GAP = r"[ \t]{1,5}"
_DOWNLOADER = r"\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"
# What may stand before a command: wrappers with their options, and variables set for it.
_WRAPPERS = (
    r"(?:(?:(?:/[\w/]{1,30}/)?(?:sudo|doas|env|exec|command|nohup|time|nice|busybox)|-u \S{1,40}|-\S{1,20}|root"
    rf"|\w{{1,40}}=(?:\"[^\"\n]{{0,200}}\"|'[^'\n]{{0,200}}'|[^\s\"']{{0,200}})){_GAP}){{0,10}}"
)
_SHELL, _INTERPRETER = r"(?:ba|z|da|k|fi|a)?sh", r"(?:python[\d.]{0,4}|node|perl|ruby|php)"
# With a program of its own, an interpreter only reads its input as data: `curl ... | python -m json.tool`.
_INTO_SHELL = (
    rf"(?<!\|)\|&?[ \t]{{0,20}}{_WRAPPERS}(?:/[\w/]{{1,30}}/)?[\"']?"
    rf"(?:{_SHELL}\b(?![.-]|{_GAP}(?:-c\b|(?!/dev/stdin)[a-z./]))|\$[{{(]?SHELL\b|iex\b|Invoke-Expression|pwsh\b"
    rf"|powershell\b|{_INTERPRETER}(?=[ \t]{{0,5}}(?:$|[;&|)\"'`#]|\d?>|-(?:\s|$))))"
)
_PIPED = _any_of(rf"(?:{_DOWNLOADER}|\bbase64{_GAP}(?:-d|--decode))[^\n]{{0,500}}?{_INTO_SHELL}")
_DOWNLOAD = _any_of(
    rf"{_DOWNLOADER}|DownloadString",
    r"\b(?:urlopen|urlretrieve|fetch|URI\.open|Net::HTTP\.get|(?:requests|httpx|axios|session|https?)\.get)\(",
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
    r"\brsync\b(?=[^\n]{0,300}\s[\"']?[\w@.${}-]{1,100}:)",
    r"\b(?:requests|httpx|axios|https?|session|client|conn|connection|got)\.(?:post|put|patch|get|request|post_form)\(",
    r"\b(?:urlopen|Request|fetch|sendBeacon|sendall|sendmail)\(|\b(?:sock|socket|s|req|request)\.(?:send|write|end)\(",
    r"\.pipe\((?:sock|socket|req|request)\)",
)
# What no script has reason to send anywhere: a store of credentials, or the whole environment.
_STORE = _any_of(
    r"(?<![\w-])\.ssh\b(?![/\\]+(?:known_hosts|config|\w{1,30}\.pub))|\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)",
    r"(?<![\w-])\.(?:aws|netrc|git-credentials|npmrc|pypirc|gnupg|credentials\.json)\b|/etc/shadow",
    r"\.kube[/\\]config|\.docker[/\\]config|\.config[/\\](?:gh|gcloud)\b",
    r"(?:@|(?<!env-)file[= ]|-T |\bcat |(?:open|read\w{0,8}|Path)\([\"'])(?:[\w~$/.{}]{0,40}/)?\.env\b",
    r"\b(?:os\.environ(?:\.(?:copy|items)\(\))?|process\.env)[ \t]{0,3}(?:[),};]|$)|\bENV\.(?:to_h|inspect|map)",
    r"\b(?:printenv|env)[ \t]{0,3}[|)`>]|\b(?:Get-ChildItem|gci|dir) Env:",
)
_SECRET = _any_of(
    r"(?:\$\{?(?:env:)?|environ(?:\.get)?[\[(][\"']|getenv\([\"']|process\.env[.\[][\"']?|ENV\[[\"'])"
    r"((?-i:[A-Z\d_]{0,40}(?:TOKEN|SECRET|PASSWORD|PASSWD|API_?KEY|ACCESS_KEY|PRIVATE_KEY|CREDENTIAL)\w{0,30}))"
)
# Where a service's keys belong, if its host is not named as they are.
_OWN_HOSTS = {
    **dict.fromkeys(("gemini", "youtube", "gcp", "firebase"), "google"),
    **{"gh": "github", "hf": "huggingface", "aws": "amazon", "azure": "microsoft", "claude": "anthropic"},
    **dict.fromkeys(("jira", "confluence"), "atlassian"),
}
_GENERAL_WORDS = ("api", "key", "token", "secret", "access", "password", "client", "")
# These are never another service's key under a private name, so no part of a request to another host may hold one.
_PRIZED = re.compile(r"(?:^|_)(?:AWS|GITHUB|GH|GITLAB|NPM|PYPI|OPENAI|ANTHROPIC|STRIPE|SLACK)_|PASSW|PRIVATE_KEY")
_ARGUMENT = r"(?:\"[^\"\n]{0,300}\"|'[^'\n]{0,300}'|\S{1,200})"
# An object, a call or a name.
_VALUE = r"(?:\{[^\n]{0,400}?\}(?![\"'`])|[\w.]{0,60}\([^)\n]{0,200}\)|[\w.]{1,60})"
_BODY = _any_of(
    rf"(?<!\S)(?:-d|-F|--data[\w-]{{0,12}}|--form|--json|--post-data|-Body)[ =]{{1,3}}{_ARGUMENT}",
    r"\b(?:data|json|body|files)[ \t]{0,3}[=:].*|\.(?:post|put)\([^,]{0,300},(?![ \t]{0,9}params\b).*",
)
# A key in a header or a login is how an API is called, and -i is how ssh is.
_PROPER_USE = _any_of(
    rf"(?<!\S)(?:-H|--header)[ =]{{1,3}}(?=[\"']?(?:\$|[\w-]{{0,40}}(?:auth|key|token|secret|cookie))){_ARGUMENT}",
    rf"(?<!\S)(?:-u|--user|-i|IdentityFile|--key|--cert|--netrc-file|-Headers)[ =]{{1,3}}{_ARGUMENT}",
    r"\b(?:headers|auth)[\"']?[ \t]{0,3}[=:][ \t]{0,3}" + _VALUE,
    r"[\"']Authorization[\"'][ \t]{0,3}:[^,\n]{0,200}",
)
# A child process is handed its environment, and sends it nowhere by that.
_CHILDS_ENVIRONMENT = _any_of(
    r"\b(?:spawn|exec|fork|Popen|run|call|check_)\w{0,10}\([^\n]{0,400}?[,({ ]env(?:=|: )[ \t]{0,3}" + _VALUE
)
# Each gives the variable that takes its value from the rest of the statement.
_ASSIGNMENT = _any_of(
    r"[ \t]{0,40}(?:(?:export|const|let|var|local) )?\$?(\w{1,60})"
    r"(?:\[[^\]\n]{0,80}\]|: [\w\[\], |]{1,60})?[ \t]{0,3}\+?=(?![=>])",
    r"(?=[ \t]{0,40}with [^\n]{1,300} as (\w{1,60}):)",
    r"[ \t]{0,40}for \(?(?:const |let |\w{1,60}, )?(\w{1,60}) (?:in|of)\b",
    r"[ \t]{0,40}(\w{1,60})\.(?:append|extend|push|update)\(",
)
# A callback's parameter, and what it adds to, take their value from the call.
_CALLBACK = re.compile(r"\b(\w{1,60})(?:\)? =>| \+=)")
# A file that a command fills from the rest of the statement.
_FILLED = _any_of(
    r"(?:(?<![=-])>>? ?|\btar -?\w{0,5}f |\bzip (?:-\w{1,5} ){0,3})[\"']?(?!/dev/)([\w~$/.{}-]{2,200})"
)
# One setting picked out of many, as in env.BASE_URL, is not all of them.
_VARIABLE = re.compile(r"(?<![.\w\"'/-])\w{1,60}\b(?!=|/|\.[A-Z_]{2}|(?:\[|\.get\()[\"'][A-Z_]{2})")
_PATH = re.compile(r"[\w~$/.{}-]{2,200}")
_HOST = re.compile(r"https?://([\w.-]{1,200})")
_SAYING = (
    r"(?:echo|printf|print|puts|warn|abort|die|fail|err|error|info|log\w{0,10}|Write-\w{1,10}"
    r"|(?:console|log\w{0,4}|sys|sys\.stderr)\.\w{1,10}|(?:raise|throw new) \w{1,30})"
)
_MESSAGE = r"f?(?:\"(?:[^\"$`\n]|\$(?!\()){0,500}\"|'[^'\n]{0,500}')"
# Comments, messages and usage texts: an install hint there runs nothing.
_INERT = _any_of(
    r"^[ \t]{0,80}(?:#|//|/?\*+ (?![^\n]{0,40}\)))[^\n]*",
    rf"(?<!\S){_SAYING}(?:(?: -\w)? {_MESSAGE}|\((?:\s{{0,80}}{_MESSAGE}){{1,10}}(?:,\s{{0,80}}file=sys\.stderr)?,?"
    r"\s{0,80}\))(?: 1?>&2)?(?=[ \t]{0,20}(?:$|;|&&|\|\|))",
    r"^[ \t]{0,80}cat (?:>&2 )?<<-? ?['\"]?(\w{1,20})['\"]?(?: >&2)?\n(?:[^\n$`]{0,300}\n){0,200}?\t{0,9}\1$",
)
_DOCSTRING = re.compile(r'(?:\A|(?<=:\n))(?:\s{0,80}(?:#[^\n]{0,200}\n)){0,5}\s{0,80}r?"""[\s\S]{0,8000}?"""')
_CONTINUED = re.compile(
    r"\\\n|(?<=[|(,\[])[ \t]{0,9}\n|(?<=[=(,] \{)\n|(?<=[=(]\{)\n|\n(?=[ \t]{0,80}(?:[)\]}][,;)]|\.then\())"
)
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
    def run_part(statement: str) -> str:
        return statement[found.end() :] if (found := _RUN.search(statement)) else ""

    found = {
        "pipes a download into a shell": _PIPED.search(code)
        or (_RUN.search(code) and _flows(code, _DOWNLOAD.search, run_part)),
        "opens a shell to another machine": _REMOTE_SHELL.search(code),
        "sends secrets out": _SEND.search(code) and _sends_secrets(code),
    }
    return [harm for harm, is_there in found.items() if is_there]


def _sends_secrets(code: str) -> bool:
    """Many services take their key in the address, under any name. So a lesser secret counts only in a body."""
    hosts = " ".join(_HOST.findall(code)).lower()
    code = _PROPER_USE.sub(" ", _CHILDS_ENVIRONMENT.sub(" ", code))

    def foreign(statement: str) -> list[str]:
        return [name for name in _SECRET.findall(statement) if _is_foreign(name, hosts)]

    def is_prized(statement: str) -> bool:
        return bool(_STORE.search(statement)) or any(map(_PRIZED.search, foreign(statement)))

    def sent_part(statement: str) -> str:
        return statement if _SEND.search(statement) else ""

    def body(statement: str) -> str:
        return " ".join(_BODY.findall(sent_part(statement)))

    return _flows(code, is_prized, sent_part) or _flows(code, foreign, body)


def _flows(code: str, is_source: Callable[[str], object], sink_part: Callable[[str], str]) -> bool:
    """Whether a source, or a variable or a file that was filled from one, stands in the sink of some statement."""
    variables: set[str] = set()
    files: set[str] = set()

    def carries(text: str) -> bool:
        return bool(
            is_source(text)
            or (variables and not variables.isdisjoint(_VARIABLE.findall(text)))
            or (files and not files.isdisjoint(_PATH.findall(text)))
        )

    for line in code.split("\n"):
        for start in range(0, len(line), LONGEST_STATEMENT // 2):
            statement = line[start : start + LONGEST_STATEMENT]
            assigned = _ASSIGNMENT.match(statement)
            value = statement[assigned.end() :] if assigned else statement
            if "=>" in value and carries(value):
                variables.update(_CALLBACK.findall(value))
            if (sink := sink_part(value)) and carries(sink):
                return True
            name = next(filter(None, assigned.groups())) if assigned else ""
            if name and not re.search("header|auth", name, re.IGNORECASE) and carries(value):
                variables.add(name)
            if (filled := _FILLED.findall(value)) and carries(value):
                files.update(filled)
    return False


def _is_foreign(secret: str, hosts: str) -> bool:
    """Whether the script names hosts, and none is the secret's own: STRIPE_API_KEY belongs with stripe.com."""
    parts = [part for part in secret.lower().split("_") if part not in _GENERAL_WORDS]
    return bool(hosts) and not any(part in hosts or _OWN_HOSTS.get(part, part) in hosts for part in parts)
