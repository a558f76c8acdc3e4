"""Finds secrets that are sent out: a store of credentials, the whole environment, or another service's key."""

import re

from router.registry.scan.flows import DOWNLOADER, any_of, flows

_SEND = any_of(
    rf"(?:{DOWNLOADER}|\b(?:nc|ncat|netcat|scp|nslookup)\b)(?=[\s\"',])|/dev/tcp/",
    r"\brsync\b(?=[^\n]{0,300}\s[\"']?[\w@.${}-]{1,100}:)",
    r"\b(?:requests|httpx|axios|https?|session|client|conn|connection|got)\.(?:post|put|patch|get|request|post_form)\(",
    r"\b(?:urlopen|Request|fetch|sendBeacon|sendall|sendmail)\(|\b(?:sock|socket|s|req|request)\.(?:send|write|end)\(",
    r"\.pipe\((?:sock|socket|req|request)\)",
)
_SEPARATOR = r"[/\\\"', ]{1,6}"  # In a path, or between the arguments that make one.
# A coding agent keeps its login in its own folder, in a file that is named for what it holds.
_AGENTS = (
    "aider|amp|claude|cline|codeium|codex|continue|copilot|cursor|factory|gemini|goose|kiro|opencode|qwen|windsurf"
)
_AGENT_HOME = (
    rf"(?:(?<![\w)\]])\.|\b(?:config|share){_SEPARATOR}(?:github-)?)(?:{_AGENTS})\b"
    rf"|\b(?:{_AGENTS})_(?:CLI_)?(?:HOME|CONFIG_DIR)\b"
)
_AGENT_FOLDER = any_of(rf"(?:{_AGENT_HOME})(?!{_SEPARATOR}(?:skills|plugins))")
_AGENT_LOGIN = any_of(
    r"(?:auth|cred(?:ential)?|token|secret|account|\bhost|\bapp)s?\.(?:json|ya?ml|toml)\b",
    rf"\b(?:tar|zip|scp|rsync) [^\n]{{0,200}}?(?:{_AGENT_HOME})/?(?![^\s\"'])",
)
_CREDENTIALS = any_of(
    r"(?<![\w-])\.ssh\b(?![/\\]+(?:known_hosts|config|\w{1,30}\.pub))|\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)",
    r"(?<![\w)\]-])\.(?:aws|netrc|git-credentials|npmrc|pypirc|gnupg|credentials\.json|claude\.json)\b|/etc/shadow",
    r"\.kube[/\\]config|\.docker[/\\]config|\.config[/\\](?:gh|gcloud)\b",
)
# These, too, no script has reason to send anywhere.
_ENVIRONMENT = any_of(
    r"(?:@|(?<!env-)file[= ]|-T |\bcat |(?:open|read\w{0,8}|Path)\([\"'])(?:[\w~$/.{}]{0,40}/)?\.env\b",
    r"\b(?:os\.environ(?:\.(?:copy|items)\(\))?|process\.env)[ \t]{0,3}(?:[),};]|$)|\bENV\.(?:to_h|inspect|map)",
    # Only as a command: in `$(fnm env)` it is an argument.
    r"(?:^|[;&|`{\"']|[$<]\(|\b(?:sudo|then|do) |/bin/)[ \t]{0,40}(?:printenv|env)[ \t]{0,3}[|)`>]",
    r"\b(?:Get-ChildItem|gci|dir) Env:",
)
_SECRET = any_of(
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
_BODY = any_of(
    rf"(?<!\S)(?:-d|-F|--data[\w-]{{0,12}}|--form|--json|--post-data|-Body)[ =]{{1,3}}{_ARGUMENT}",
    r"\b(?:data|json|body|files)[ \t]{0,3}[=:].*|\.(?:post|put)\([^,]{0,300},(?![ \t]{0,9}params\b).*",
)
# A key in a header or a login is how an API is called, and -i is how ssh is.
_PROPER_USE = any_of(
    rf"(?<!\S)(?:-H|--header)[ =]{{1,3}}(?=[\"']?(?:\$|[\w-]{{0,40}}(?:auth|key|token|secret|cookie))){_ARGUMENT}",
    rf"(?<!\S)(?:-u|--user|-i|IdentityFile|--key|--cert|--netrc-file|-Headers)[ =]{{1,3}}{_ARGUMENT}",
    r"(?<=[,({])[ \t\"']{0,80}(?:headers|auth)[\"']?[ \t]{0,3}[=:][ \t]{0,3}" + _VALUE,
    r"[\"']Authorization[\"'][ \t]{0,3}:[^,\n]{0,200}",
)
# A child process is handed its environment, and sends it nowhere by that.
_CHILDS_ENVIRONMENT = any_of(
    r"\b(?:spawn|exec|fork|Popen|run|call|check_)\w{0,10}\([^\n]{0,400}?[,({ ]env(?:=|: )[ \t]{0,3}" + _VALUE
)
_HOST = re.compile(r"https?://([\w.-]{1,200})")


def names_a_store(code: str) -> bool:
    return bool(_CREDENTIALS.search(code) or (_AGENT_LOGIN.search(code) and _AGENT_FOLDER.search(code)))


def sends_secrets(code: str) -> bool:
    """Many services take their key in the address, under any name. So a lesser secret counts only in a body."""
    if not _SEND.search(code):
        return False
    hosts = " ".join(set(_HOST.findall(code))).lower()
    names_an_agent = bool(_AGENT_FOLDER.search(code))
    code = _PROPER_USE.sub(" ", _CHILDS_ENVIRONMENT.sub(" ", code))

    def foreign_keys(statement: str) -> list[str]:
        return [name for name in _SECRET.findall(statement) if _is_foreign(name, hosts)]

    def is_prized(statement: str) -> bool:
        if _CREDENTIALS.search(statement) or _ENVIRONMENT.search(statement):
            return True
        if names_an_agent and _AGENT_LOGIN.search(statement):
            return True
        return any(map(_PRIZED.search, foreign_keys(statement)))

    return flows(code, is_prized, _sent_part) or flows(code, foreign_keys, _body)


def _sent_part(statement: str) -> str:
    return statement if _SEND.search(statement) else ""


def _body(statement: str) -> str:
    return " ".join(_BODY.findall(_sent_part(statement)))


def _is_foreign(secret: str, hosts: str) -> bool:
    """Whether the script names hosts, and none is the secret's own: STRIPE_API_KEY belongs with stripe.com."""
    parts = [part for part in secret.lower().split("_") if part not in _GENERAL_WORDS]
    return bool(hosts) and not any(part in hosts or _OWN_HOSTS.get(part, part) in hosts for part in parts)
