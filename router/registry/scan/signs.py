"""Guesses what a script can do from its words. This only words the advisory of one that is not clean anyway."""

import re

from router.registry.scan.abilities import Abilities, Ability

_SIGNS = {
    Ability.CONNECT: r"""
        \b(?:curl|wget|nc|ncat|socat|ssh|scp|rsync|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b
        | /dev/(?:tcp|udp)/
        | \b(?:fetch|axios|XMLHttpRequest|(?:Web|TCP)?Socket|Net::HTTP)\b | ["'](?:node:)?(?:https?|net|tls)["']""",
    Ability.START: r"""\b(?:child_process|execSync|spawn|popen|Start-Process|Open3)\b | \bsystem[ ]?[("']""",
    Ability.EVALUATE: r"(?<![.\w])(?:eval|iex|Invoke-Expression|new[ ]Function|vm\.run\w+)\b",
    Ability.WRITE: r"""
        \b(?:rm|rmdir|mv|cp|tee|dd|unlink|rename|writeFile|appendFile|createWriteStream)(?:Sync)?\b
        | \b(?:Remove-Item|Set-Content|Out-File|FileUtils|File\.write|File\.delete)\b
        | >>?[ ]?["']?(?:~|\$\{?HOME\}?|\.\.|(?<=[ ])/(?!dev/))[\w./]*""",
    Ability.ENVIRONMENT: r"\b(?:process\.env|printenv)\b | \bENV[\[.] | \$env:",
}
_PATTERNS = {ability: re.compile(pattern, re.VERBOSE) for ability, pattern in _SIGNS.items()}


def guessed_abilities(code: str) -> Abilities:
    return {ability: found[0].strip() for ability, pattern in _PATTERNS.items() if (found := pattern.search(code))}
