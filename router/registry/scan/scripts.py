"""Judges a script. It is clean only if it is known to be inert: otherwise the advisory says what it can do."""

from router.registry.scan import harms, leaks, python, shell
from router.registry.scan.abilities import Ability, described
from router.registry.scan.excerpts import Excerpt
from router.registry.scan.kinds import Kind
from router.registry.scan.python_imports import Module
from router.registry.scan.report import Report
from router.registry.scan.signs import guessed_abilities

_WHY_UNJUDGED = {
    Kind.PYTHON: "it is not valid Python here, or the package has too much of it",
    Kind.SHELL: "it is too long",
    Kind.OTHER_SCRIPT: "the scan does not read its language",
    Kind.BINARY: "it could not be read as text",
}


def check(path: str, kind: Kind, searched: Excerpt, modules: dict[str, Module]) -> Report:
    code = harms.without_remarks(searched.text)
    report = Report(advisories=_abilities(path, kind, searched, code, modules))
    if report.advisories:  # In a script that can do nothing, a harmful command is only text.
        report.findings = harms.harms_in(code)
    if leaks.names_a_store(code):
        report.advisories.append("names a store of credentials")
    if not report.findings and harms.pipes_a_download(searched.text):
        report.advisories.append("quotes a command that pipes a download into a shell")
    return report


def _abilities(path: str, kind: Kind, searched: Excerpt, code: str, modules: dict[str, Module]) -> list[str]:
    if path in modules:
        return described(python.abilities_of(modules[path], modules))
    if kind is Kind.SHELL and searched.is_whole:
        line = shell.first_unknown(searched.text)
        return described(guessed_abilities(code) | {Ability.START: line}) if line else []
    return [*described(guessed_abilities(code)), f"{Ability.UNKNOWN.value}: {_WHY_UNJUDGED[kind]}"]
