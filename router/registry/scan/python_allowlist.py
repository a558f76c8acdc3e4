"""The names in Python that are known to be inert. Any other name keeps a script from being clean."""

import builtins
import importlib
from functools import cache
from pathlib import Path
from types import ModuleType

from router.registry.scan.abilities import Ability


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# All that these export only computes or reads.
PURE_MODULES = _names(
    """__future__ array base64 binascii bisect calendar cmath collections collections.abc colorsys copy csv
    datetime decimal difflib errno fnmatch fractions glob graphlib hashlib heapq hmac html html.entities
    html.parser ipaddress itertools json keyword math numbers os.path pprint random re secrets shlex stat
    statistics struct textwrap tomllib unicodedata urllib.parse zlib zoneinfo"""
)
_INERT_MEMBERS = {
    "abc": _names("ABC abstractmethod"),
    "argparse": _names(
        """ArgumentDefaultsHelpFormatter ArgumentError ArgumentParser ArgumentTypeError BooleanOptionalAction
        Namespace RawDescriptionHelpFormatter RawTextHelpFormatter REMAINDER SUPPRESS"""
    ),
    "builtins": _names(
        """abs all any ascii bin bool bytearray bytes callable chr classmethod complex dict dir divmod enumerate
        exit filter float format frozenset hasattr hash hex id input int isinstance issubclass iter len list map
        max min next NotImplemented object oct ord pow print property quit range repr reversed round set slice
        sorted staticmethod str sum super tuple zip"""
    ),
    "contextlib": _names("closing contextmanager nullcontext redirect_stderr redirect_stdout suppress"),
    "dataclasses": _names("asdict astuple dataclass field is_dataclass replace"),
    "enum": _names("auto Enum Flag IntEnum IntFlag StrEnum unique"),
    "functools": _names("cache cached_property cmp_to_key lru_cache partial reduce total_ordering"),
    "io": _names("BytesIO StringIO TextIOWrapper"),
    "logging": _names("CRITICAL DEBUG ERROR INFO WARNING critical debug error exception getLogger info warning"),
    "operator": _names("add and_ eq ge gt itemgetter le lt mod mul ne neg or_ pow sub truediv xor"),
    "os": _names("curdir fspath getcwd linesep listdir pardir PathLike pathsep scandir sep stat urandom walk"),
    "pathlib": _names("PurePath PurePosixPath PureWindowsPath"),
    "string": _names(
        """ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits printable punctuation
        Template whitespace"""
    ),
    "sys": _names(
        "argv exit float_info maxsize platform setrecursionlimit stderr stdin stdout version version_info"
    ),
    "time": _names("gmtime localtime mktime monotonic perf_counter sleep strftime strptime time time_ns"),
    "typing": _names(
        """Any Callable cast ClassVar Counter DefaultDict Dict Final FrozenSet Generator Generic IO Iterable
        Iterator List Literal Mapping NamedTuple NoReturn Optional Protocol Self Sequence Set TextIO Tuple Type
        TYPE_CHECKING TypeAlias TypedDict TypeVar Union"""
    ),
    "uuid": _names("NAMESPACE_DNS NAMESPACE_URL UUID uuid3 uuid4 uuid5"),
    "xml.etree.ElementTree": _names("fromstring ParseError"),
}
# With the packages that they are in.
KNOWN_MODULES = PURE_MODULES | _INERT_MEMBERS.keys() | {"urllib", "xml", "xml.etree"}

INERT_DUNDERS = _names("__all__ __author__ __doc__ __file__ __name__ __slots__ __version__")
# An object can come only from the names above. So these are all the methods that change a file, which are Path's,
PATH_WRITERS = _names(
    """chmod copy_into hardlink_to lchmod link_to mkdir move move_into rename rmdir symlink_to touch unlink
    write_bytes write_text"""
)
# and these are the public attributes that lead to a module or to the interpreter's own state.
ESCAPES = _names("ag_code ag_frame cr_code cr_frame gi_code gi_frame mro obj parser tb_frame")

# Only to word the advisory: a name that is missing "cannot be judged". Each stands for all that starts with it.
_ABILITIES = {
    Ability.CONNECT: """aiohttp asyncio.open_connection asyncio.start_server boto3 ftplib http httpx imaplib
        paramiko poplib requests smtplib socket ssl telnetlib urllib.request urllib3 websocket xmlrpc""",
    Ability.START: """asyncio.create_subprocess multiprocessing os.exec os.fork os.popen os.posix_spawn os.spawn
        os.startfile os.system pexpect pty subprocess webbrowser""",
    Ability.EVALUATE: """builtins.breakpoint builtins.compile builtins.eval builtins.exec ctypes marshal pickle
        runpy shelve timeit""",
    Ability.WRITE: """argparse.FileType dbm io.FileIO logging.FileHandler os.chmod os.chown os.link os.makedirs
        os.mkdir os.open os.remove os.rename os.replace os.rmdir os.symlink os.truncate os.unlink os.write
        shutil sqlite3 tarfile tempfile zipfile""",
    Ability.ENVIRONMENT: "os.environ os.getenv",
}


def is_inert(module: str, member: str) -> bool:
    if module in PURE_MODULES:
        return member in exported(module)
    if module == "builtins" and _is_exception(getattr(builtins, member, None)):
        return True
    return member in _INERT_MEMBERS.get(module, ())


def ability_of(dotted_name: str) -> Ability:
    for ability, starts in _ABILITIES.items():
        if dotted_name.startswith(tuple(starts.split())):
            return ability
    return Ability.UNKNOWN


@cache
def exported(pure_module: str) -> set[str]:
    """Without what the module imports for itself: `json.codecs` can open files."""
    module = importlib.import_module(pure_module)
    public = [name for name in getattr(module, "__all__", dir(module)) if not name.startswith("_")]
    return {name for name in public if not isinstance(getattr(module, name, None), ModuleType)}


@cache
def library_attributes() -> set[str]:
    """Of every class that a script can reach. Any object can be called `self`, so its name proves nothing."""
    values: list[object] = [type(Path())]
    for name in PURE_MODULES | _INERT_MEMBERS.keys():
        values += vars(importlib.import_module(name)).values()
    classes = [value for value in values if isinstance(value, type)]
    return {attribute for found in classes for attribute in dir(found) + dir(type(found))}


def _is_exception(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, BaseException)
