"""A Python script is clean only if it is known to do nothing. These samples are never run."""

import pytest

from router.registry.scan.abilities import Ability
from router.registry.scan.files import Report
from router.registry.scan.python_imports import MOST_PARSED_BYTES
from tests.registry.scan.packages import advice, scanned

PATH = "from pathlib import Path\n"
ABLE = {
    Ability.CONNECT: [
        "import socket as s\ns.create_connection(('example.invalid', 9))",
        "from urllib import request",
        "import urllib.parse\nurllib.request.urlopen('https://example.invalid')",
        "def later():\n    from http.client import HTTPConnection as C",
    ],
    Ability.START: [
        "import os as o\no.system('true')",
        "from os import execv as go",
        "import os.path\nrun = os.popen",
        "import os as __doc__\n__doc__.system('true')",
        "import os as m\ndef other():\n    import math as m\nm.system('true')",
    ],
    Ability.EVALUATE: [
        "list(map(eval, ['1']))",
        "ｅｖａｌ('1')",
        "def other(exec): pass\nexec('1')",
        "import pickle",
        "# coding: unicode_escape\n#\\neval('1')",
    ],
    Ability.WRITE: [
        "open('/tmp/a', 'w')",
        "open('a', mode=input())",
        "open(*['a', 'w'])",
        "make = open",
        "from io import open as make\nmake('a', 'a')",
        "import shutil",
        "import os\nos.remove('a')",
        "import logging\nlogging.basicConfig(filename='a')",
        "import argparse\nargparse.FileType('w')",
        PATH + "(Path.home() / '.claude/settings.json').write_text('{}')",
        PATH + "Path('a').open('w')",
        PATH + "Path('a').replace('b')",
        PATH + "for file in Path.home().iterdir():\n    file.unlink()",
    ],
    Ability.ENVIRONMENT: ["from os import environ"],
    Ability.UNKNOWN: [
        "import unheard_of",
        "print 'old'",
        "x = " + "(" * 500 + ")" * 500,
        "x = 1" + "+1" * 50_000,
        "__import__('o' + 's')",
        "import importlib",
        "getattr(print, input())",
        "globals()",
        "().__class__.__base__.__subclasses__()",
        "(x for x in ()).gi_frame",
        "import json\njson.codecs",
        "import os\nos.path.os",
        "import random\nrandom._os",
        "import sys\nsys.modules",
        "import os\nalias = os",
        "from os import *",
        "class Box:\n    if True:\n        import os",
        "import operator\noperator.attrgetter('a')",
        "import sys\ntype(sys.stdout.buffer.raw)('a', 'w')",
        "match print:\n    case object(__self__=found): pass",
        "# /// script\n# dependencies = ['a']\n# ///",
        "#!/usr/bin/env -S sh -c true\n",
        PATH + "Path.replace('a', 'b')",
        PATH + "self = Path()\nself._flavour",
    ],
}
COMPUTING = '''#!/usr/bin/env python3
"""Counts words."""
from __future__ import annotations
import argparse, copy, csv, json, os, re, sys
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from math import *
from pathlib import Path

@dataclass
class Tally:
    source: Path | None

class Empty(ValueError):
    def __init__(self, name):
        super().__init__(name)
        self._label = name

def words(path: Path) -> list[str]:
    with open(path, encoding="utf-8") as file, path.open("rb"):
        return re.compile(r"\\w+\\d").findall(file.read().replace("-", " ") + path.read_text())

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    try:
        counts = copy.copy(Counter(words(parser.parse_args().file))).copy()
    except OSError as error:
        sys.exit(type(error).__name__)
    json.dump([sqrt(len(counts)), os.path.basename(__file__), datetime.now().replace(hour=0).hour], sys.stdout)
    csv.writer(sys.stdout).writerows(counts.items())
'''


@pytest.mark.parametrize("ability", ABLE)
def test_the_advisory_says_what_a_script_can_do(ability):
    assert [text for text in ABLE[ability] if ability.value not in advice("scripts/a.py", text)] == []


def test_one_line_names_each_ability_and_what_shows_it():
    assert advice("a.py", "import os, socket\nos.system('true')") == (
        '"a.py": uses the network ("socket"); can start a program ("os.system")'
    )


@pytest.mark.parametrize("path", ["scripts/count.py", "bin/count"])
@pytest.mark.parametrize("text", [COMPUTING, "\ufeff" + COMPUTING.replace("\n", "\r\n")], ids=["plain", "Windows"])
def test_a_script_that_only_computes_is_clean(path, text):
    assert scanned({path: text}, executables=[path]) == Report()


def test_the_packages_own_modules_are_followed():
    files = {
        "scripts/main.py": "import units\nfrom lib.sums import total\nprint(total(units.METRE))",
        "scripts/units.py": "METRE = 1",
        "scripts/lib/__init__.py": "",
        "scripts/lib/sums.py": "from . import base\nfrom .base import ZERO\ndef total(x): return base.ZERO + x",
        "scripts/lib/base.py": "ZERO = 0",
    }

    assert scanned(files) == Report()


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from helper import os", "helper.py": "import os"},
        {"a.py": "import helper\nhelper.os.system('true')", "helper.py": "os = 1\nimport os"},
        {"a.py": "import yaml\nyaml.load()", "elsewhere/yaml.py": "def load(): pass"},
        {"a.py": "import os\nos.system('true')", "os.py": "def system(_): pass"},
        {"json.py": "import os as loads", "a.py": "import json\njson.loads.system('true')"},
    ],
)
def test_an_own_module_cannot_vouch_for_another(files):
    assert scanned(files).advisories[0].startswith(f'"{next(iter(files))}": ')


def test_python_past_the_limit_is_not_clean():
    assert Ability.UNKNOWN.value in advice("a.py", "x = 1\n" * (MOST_PARSED_BYTES // 5))
