"""Tells a package's documents and data from its scripts. What is not known to be one of the first is a script."""

import io
import posixpath
import re
import zipfile
from enum import Enum, auto


class Kind(Enum):
    DOCUMENT = auto()  # Text that is only read: prose or data.
    MEDIA = auto()
    PYTHON = auto()
    SHELL = auto()
    OTHER_SCRIPT = auto()
    BINARY = auto()


_PROSE = ("md", "markdown", "mdx", "mdc", "txt", "rst", "adoc")
_SETTINGS = ("yaml", "yml", "toml", "ini", "cfg")
MARKUP = ("html", "htm", "xhtml", "svg", "xml")
_DATA = (
    "bib css csv dtd geojson graphql json json5 jsonc jsonl lock mmd ndjson po proto scss srt tsv vtt xsd".split()
)
_PLAIN_NAMES = """authors changelog codeowners contributors copying licence license notice readme version
    .dockerignore .editorconfig .gitattributes .gitignore .gitkeep .keep .npmignore""".split()
# Data by their format, from which a tool takes commands.
_TOOL_FILE = re.compile(
    r"(?:^|\.)(?:package|composer|deno|devcontainer|tasks|settings|mcp|lsp|hooks)(?:\.\w+)?\.jsonc?$"
    r"|^(?:build|pom)\.xml$"
)
_COMMAND_KEY = re.compile(
    rb"(?:build-backend|cmds?|commands?|entry|entrypoint|exec|run|scripts?|shell)[\"']?[ \t]{0,9}[:=]"
)
# A skill at a repository's root brings these along. They run on GitHub, and never on this machine.
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")

_OFFICE = ("docx", "dotx", "pptx", "potx", "xlsx", "xltx")
_MEDIA = """avif bmp flac gif ico jpeg jpg m4a mov mp3 mp4 ogg otf pdf png tif tiff ttc ttf wav webm webp woff
    woff2""".split()
_MEDIA_START = re.compile(
    rb"\x89PNG|\xff[\xd8\xf2\xf3\xfb]|GIF8|RIFF|BM|II\*\0|MM\0\*|\0\0\x01\0|%PDF-"  # Pictures, and MP3.
    rb"|wOF[F2]|OTTO|ttcf|true\0|\0\x01\0\0"  # Fonts.
    rb"|ID3|OggS|fLaC|\x1aE\xdf\xa3|\0...ftyp",  # Sound and film.
    re.DOTALL,
)
_SHEBANG = re.compile(rb"#! ?(?:/usr(?:/local)?)?/bin/(?:env +)?(?:(python)[\d.]*|(?:ba|da)?sh(?: -[eu]+)?) *\r?\n")
_LANGUAGES = {"py": Kind.PYTHON, "sh": Kind.SHELL, "bash": Kind.SHELL}
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def extension_of(path: str) -> str:
    return posixpath.splitext(path)[1].removeprefix(".").lower()


def kind_of(path: str, content: bytes, is_executable: bool) -> Kind:
    extension = extension_of(path)
    if _is_media(extension, content):
        return Kind.MEDIA
    if b"\0" in content:
        is_text = content.startswith(_UTF_16_MARKS) and _is_only_read(path.lower(), content.replace(b"\0", b""))
        return Kind.DOCUMENT if is_text else Kind.BINARY
    content = content.removeprefix(b"\xef\xbb\xbf")
    if content.startswith(b"#!"):
        return _kind_by_shebang(extension, content)
    if extension in _LANGUAGES:
        return _LANGUAGES[extension]
    # A shell runs any text that is marked executable. Whole repositories have the mark by accident, though.
    could_be_run = is_executable and extension in ("", "txt")
    if not content.strip() or (_is_only_read(path.lower(), content) and not could_be_run):
        return Kind.DOCUMENT
    return Kind.OTHER_SCRIPT


def _kind_by_shebang(extension: str, content: bytes) -> Kind:
    """The first line can be a command in itself, and a file whose name disagrees with it can be run either way."""
    shebang = _SHEBANG.match(content)
    if not shebang:
        return Kind.OTHER_SCRIPT
    kind = Kind.PYTHON if shebang[1] else Kind.SHELL
    return kind if not extension or _LANGUAGES.get(extension) is kind else Kind.OTHER_SCRIPT


def _is_only_read(path: str, content: bytes) -> bool:
    name = posixpath.basename(path)
    extension = extension_of(path)
    if _WORKFLOW.fullmatch(path) or name in _PLAIN_NAMES:
        return True
    if extension in _SETTINGS:
        return not _COMMAND_KEY.search(content)
    return extension in (*_PROSE, *MARKUP, *_DATA) and not _TOOL_FILE.search(name)


def _is_media(extension: str, content: bytes) -> bool:
    """Python runs a zip archive under any name, and behind any picture."""
    if extension in _MEDIA:
        return bool(_MEDIA_START.match(content)) and not zipfile.is_zipfile(io.BytesIO(content))
    return extension in _OFFICE and content.startswith(b"PK") and _holds_only_data(content)


def _holds_only_data(archive: bytes) -> bool:
    try:
        parts = zipfile.ZipFile(io.BytesIO(archive)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
    return all(part.endswith((".xml", ".rels", "/")) or extension_of(part) in _MEDIA for part in parts)
