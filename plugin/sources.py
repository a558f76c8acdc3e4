"""Reads where the user has told pip and uv to get packages. Neither of them reads the other's settings."""

import configparser
import os
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from router.text import truth_of

# Each of pip's options, the variable that tells uv the same, and what separates several values there.
_PIP_TO_UV = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "proxy": ("ALL_PROXY", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "client-cert": ("SSL_CLIENT_CERT", " "),
}
_PIP_OPTIONS = (*_PIP_TO_UV, "no-index")
_UV_OPTIONS = ("index", "default-index", "index-url", "extra-index-url", "find-links", "no-index", "offline")


def pip_sources() -> dict[str, str]:
    parser = configparser.RawConfigParser(strict=False)
    for path in _pip_files():
        with suppress(configparser.Error, UnicodeError):  # pip will say what is wrong with it.
            parser.read(path, encoding="utf-8-sig")
    settings: dict[str, str] = {}
    for section in filter(parser.has_section, ("global", "install")):
        settings |= {name.replace("_", "-"): value for name, value in parser.items(section)}
    sources = {}
    for option in _PIP_OPTIONS:
        if value := os.environ.get(_variable("PIP", option)) or settings.get(option):
            sources[option] = value
    return sources


def for_uv(sources: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """pip's settings as uv's options and variables. An address may hold a password, so none is an option."""
    variables = {}
    for option, (variable, separator) in _PIP_TO_UV.items():
        if option in sources:
            variables[variable] = separator.join(sources[option].split())
    return ["--no-index"] if truth_of(sources.get("no-index")) else [], variables


def has_uv_sources() -> bool:
    if any(os.environ.get(_variable("UV", option)) for option in (*_UV_OPTIONS, "config-file")):
        return True
    if truth_of(os.environ.get("UV_NO_CONFIG")):
        return False
    return any(_names_uv_source(folder / "uv/uv.toml") for folder in _settings_folders())


def _names_uv_source(path: Path) -> bool:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError:
        return False
    except ValueError:
        return True  # It may name one, and uv will say what is wrong with it.
    return any(option in _UV_OPTIONS for option in (*settings, *settings.get("pip", ())))


def _variable(program: str, option: str) -> str:
    return f"{program}_{option.upper().replace('-', '_')}"


def _pip_files() -> list[Path]:
    """Weakest first."""
    named = os.environ.get("PIP_CONFIG_FILE", "")
    if named == os.devnull:
        return []
    folders = [*_settings_folders()[:1], Path.home() / ".pip", Path.home() / "pip"]
    folders += [folder / "pip" for folder in _settings_folders()]
    files = [folder / name for folder in folders for name in ("pip.conf", "pip.ini")]
    return [*files, Path(named)] if named else files


def _settings_folders() -> list[Path]:
    """The machine's, then the user's."""
    if sys.platform == "win32":
        return [Path(os.environ[name]) for name in ("PROGRAMDATA", "APPDATA") if name in os.environ]
    shared = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
    folders = [Path("/etc"), *map(Path, shared)]
    if sys.platform == "darwin":
        folders += [Path("/Library/Application Support"), Path.home() / "Library/Application Support"]
    return [*folders, Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")]
