"""The few things that deny a script outright, read as text in any language.

What these patterns miss is still not clean, so they are kept narrow: a wrong denial cannot be overruled.
"""

import re

from router.registry.scan.flows import DOWNLOADER, any_of, flows
from router.registry.scan.leaks import sends_secrets

LONGEST_PIPELINE = 500
_GAP = r"[ \t]{1,5}"
# What may stand before a command: wrappers with their options, and variables set for it.
_WRAPPERS = (
    r"(?:(?:(?:/[\w/]{1,30}/)?(?:sudo|doas|env|exec|command|nohup|time|nice|busybox)|-u \S{1,40}|-\S{1,20}|root"
    rf"|\w{{1,40}}=(?:\"[^\"\n]{{0,200}}\"|'[^'\n]{{0,200}}'|[^\s\"']{{0,200}})){_GAP}){{0,10}}"
)
_SHELL = r"(?:ba|z|da|k|fi|a)?sh"
_INTERPRETER = r"(?:python[\d.]{0,4}|node|perl|ruby|php)"
# With a program of its own, an interpreter only reads its input as data: `curl ... | python -m json.tool`.
_INTO_SHELL = any_of(
    rf"\|(?<!\|\|)&?[ \t]{{0,20}}{_WRAPPERS}(?:/[\w/]{{1,30}}/)?[\"']?"
    rf"(?:{_SHELL}\b(?![.-]|{_GAP}(?:-c\b|(?!/dev/stdin)[a-z./]))|\$[{{(]?SHELL\b|iex\b|Invoke-Expression|pwsh\b"
    rf"|powershell\b|{_INTERPRETER}(?=[ \t]{{0,5}}(?:$|[;&|)\"'`#]|\d?>|-(?:\s|$))))"
)
_PIPE_SOURCE = any_of(DOWNLOADER, rf"\bbase64{_GAP}(?:-d|--decode)")
_DOWNLOAD = any_of(
    rf"{DOWNLOADER}|DownloadString",
    r"\b(?:urlopen|urlretrieve|fetch|URI\.open|Net::HTTP\.get|(?:requests|httpx|axios|session|https?)\.get)\(",
)
# What follows one of these is run as code.
_RUN = any_of(
    rf"(?:\b(?:{_SHELL}|source|{_INTERPRETER})|(?<!\S)\.){_GAP}(?:-\w{{1,5}}{_GAP}){{0,2}}(?:<\(|< <\(|<<<)",
    rf"\b(?:{_SHELL}|{_INTERPRETER}){_GAP}-[ce]{_GAP}(?=[\"']?[$`])|\beval{_GAP}(?=[\"']?[$`])",
    r"(?<![.\w])(?:eval|exec|os\.system|new Function|vm\.run\w{1,20})\(",
    r"\b(?:iex|Invoke-Expression)\b(?=(?: -Command)? ?[($]| \"[$])|scriptblock\]::Create",
    rf"\[[\"'](?:/bin/)?{_SHELL}[\"'](?:, ?[\"']-s?[\"'])?\][^\n]{{0,80}}?\binput ?=",
)
_START = any_of(rf"\b(?:system|exec\w{{0,8}}|spawn\w{{0,4}}|popen|eval|subprocess|{_SHELL} -c)\b|^[ \t]{{0,40}}\$")
_REMOTE_SHELL = any_of(rf"\b{_SHELL} -i\b[^\n]{{0,20}}/dev/tcp/", rf"\bnc(?:at)? [^\n]{{0,80}}-e /bin/{_SHELL}")

_SAYING = (
    r"(?:echo|printf|print|puts|warn|abort|die|fail|err|error|info|log\w{0,10}|Write-\w{1,10}"
    r"|(?:console|log\w{0,4}|sys|sys\.stderr)\.\w{1,10}|(?:raise|throw new) \w{1,30})"
)
_MESSAGE = r"f?(?:\"(?:[^\"$`\n]|\$(?!\()){0,500}\"|'[^'\n]{0,500}')"
# Comments, messages and usage texts: an install hint there runs nothing.
_REMARKS = any_of(
    r"^[ \t]{0,80}(?:#|//|/?\*+ (?![^\n]{0,40}\)))[^\n]*",
    rf"(?<!\S){_SAYING}(?:(?: -\w)? {_MESSAGE}|\((?:\s{{0,80}}{_MESSAGE}){{1,10}}(?:,\s{{0,80}}file=sys\.stderr)?,?"
    r"\s{0,80}\))(?: 1?>&2)?(?=[ \t]{0,20}(?:$|;|&&|\|\|))",
    r"^[ \t]{0,80}cat (?:>&2 )?<<-? ?['\"]?(\w{1,20})['\"]?(?: >&2)?\n(?:[^\n$`]{0,300}\n){0,200}?\t{0,9}\1$",
)
_STORED_STRING = any_of(rf"\w ?= ?{_MESSAGE};?$", rf"\w: {_MESSAGE}(?=,|$| {{0,80}}\}})")
_DOCSTRING = re.compile(r'(?:\A|(?<=:\n))(?:\s{0,80}(?:#[^\n]{0,200}\n)){0,5}\s{0,80}r?"""[\s\S]{0,8000}?"""')
_CONTINUED = re.compile(
    r"\\\n|(?<=[|(,\[])[ \t]{0,9}\n|(?<=[=(,] \{)\n|(?<=[=(]\{)\n|\n(?=[ \t]{0,80}(?:[)\]}][,;)]|\.then\())"
)


def without_remarks(text: str) -> str:
    """The code that runs, with each statement on one line."""
    return _CONTINUED.sub(" ", _REMARKS.sub("", _DOCSTRING.sub("", text)))


def harms_in(code: str) -> list[str]:
    harms = []
    if _runs_a_pipe(code) or _runs_a_download(code):
        harms.append("pipes a download into a shell")
    if _REMOTE_SHELL.search(code):
        harms.append("opens a shell to another machine")
    if sends_secrets(code):
        harms.append("sends secrets out")
    return harms


def pipes_a_download(text: str) -> bool:
    for pipe in _INTO_SHELL.finditer(text):
        before = text[max(0, pipe.start() - LONGEST_PIPELINE) : pipe.start()]
        if _PIPE_SOURCE.search(before.rpartition("\n")[2]):
            return True
    return False


def _runs_a_pipe(code: str) -> bool:
    """A command that is only kept in a string is most often a hint for the user."""
    if not pipes_a_download(code):
        return False
    return pipes_a_download(_STORED_STRING.sub("", code)) or flows(code, pipes_a_download, _started_part)


def _started_part(statement: str) -> str:
    return statement if _START.search(statement) else ""


def _runs_a_download(code: str) -> bool:
    return bool(_DOWNLOAD.search(code) and _RUN.search(code)) and flows(code, _DOWNLOAD.search, _run_part)


def _run_part(statement: str) -> str:
    found = _RUN.search(statement)
    return statement[found.end() :] if found else ""
