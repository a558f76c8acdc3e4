"""An index is read and fitted in parts, with the same result as whole, and in bounded memory."""

import io
import json
import random
import tracemalloc

import pytest

from router.errors import UserError
from router.hosts.roots import Roots
from router.index.build import draft, external_sort, workers
from router.index.build.fitting import index_sections
from router.index.library import open_after_building
from router.registry.find import json_stream, row_fitting
from router.registry.find.index_file import read_rows
from router.registry.find.row_indexing import current_row_index
from tests.registry.world import ROWS, index_of, row
from tests.sandbox import write

WORDS = " ".join(listed["description"] for listed in ROWS).split()


def made_up_rows(number, length):
    chance = random.Random(number)
    return [
        row(f"o{n}/r@{chance.choice(ROWS)['name']}", " ".join(chance.choices(WORDS, k=length)), installs=n % 7)
        for n in range(number)
    ]


@pytest.fixture
def build(box, monkeypatch):
    monkeypatch.setenv("SM_HOME", str(box.data))
    installed = open_after_building(Roots([]))
    return lambda path: current_row_index([str(path)], installed)


def use_small_parts(monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW", 5_000)
    monkeypatch.setattr(workers, "BATCH_SIZE", 3_000)
    monkeypatch.setattr(row_fitting, "ROWS_AT_ONCE", 30)
    monkeypatch.setattr(external_sort, "RECORDS_AT_ONCE", 2_000)
    monkeypatch.setattr(external_sort, "SAMPLES_PER_RUN", 20)
    monkeypatch.setattr(draft, "BLOCK", 5_000)


def test_fitting_in_parts_gives_what_fitting_whole_does(box, build, monkeypatch):
    listed = index_of(*made_up_rows(300, 30), *ROWS)
    whole = build(write(box.home / "whole.json", listed))
    use_small_parts(monkeypatch)
    monkeypatch.setattr(external_sort, "RECORDS_AT_ONCE", 100)

    parts = build(write(box.home / "parts.json", listed))

    profiles = [parts.index.profile(number) for number in range(310)]
    for name, values in index_sections(profiles).items():
        if not name.startswith(("entries", "names.all")):
            assert bytes(parts.index.layers[0].array(name)) == values.tobytes(), name
    for word in WORDS:
        assert parts.search(word, 400) == whole.search(word, 400)
    assert parts.lookup("github.com/garden/skills@pruning").description == ROWS[7]["description"]
    assert not (box.data / "cache/shelves/scratch").exists()


@pytest.mark.parametrize(("number", "length"), [(200, 4), (60, 120)])
def test_memory_does_not_follow_the_size_of_the_index(box, build, monkeypatch, number, length):
    use_small_parts(monkeypatch)
    small = write(box.home / "small.json", index_of(*made_up_rows(number, length)))
    large = write(box.home / "large.json", index_of(*made_up_rows(4 * number, length)))
    build(write(box.home / "warm-up.json", index_of()))
    peaks = []
    for path in (small, large):
        tracemalloc.start()
        build(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()

    assert peaks[1] < 1.6 * peaks[0]


@pytest.mark.parametrize("window", [1, 2, 3, 7, 1_000])
def test_an_index_reads_the_same_wherever_it_is_cut(monkeypatch, window):
    monkeypatch.setattr(json_stream, "WINDOW", window)
    listed = [row("a/b@one", 'Say "]}, 图表 🙂'), 12.5e-9, row("a/b@two", "Half an emoji: \ud83d")]
    document = json.dumps({"size": 1.25e30, "skills": listed, "more": {"skills": []}, "schemaVersion": 1}, indent=1)
    content = b"\xef\xbb\xbf" + document.replace("\n", "\r\n").encode()

    rows = read_rows(io.BytesIO(content), "It")

    assert [found.description for found in rows] == ['Say "]}, 图表 🙂', "Half an emoji: ?"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "expecting value at line 1"),
        (b'{"skills": [{},\n]}', "expecting value at line 2"),
        (b'{"skills": [{} {}]}', "expecting ']'"),
        (b'{"skills": [], "skills": []}', "doubled"),
        (b'{"skills": [{"pkg": 1, "pkg": 2}]}', "doubled"),
        (b'{"skills": []} x', "after the end"),
        (b'{"skills": [' + b"[" * 200_000, "too deep"),
        (b'{"skills": ["' + b"x" * 17_000_000 + b'"]}', "over 16 MB"),
        ("{}".encode("utf-16"), "another encoding"),
        (b"[]", "must hold a JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_index_is_refused_with_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        list(read_rows(io.BytesIO(content), "It"))
