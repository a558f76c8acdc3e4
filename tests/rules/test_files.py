"""What the two formats mean, from the file to the rules that fire."""

import json
import random
import re

import pytest

from router.hosts import host_named
from router.rules.book import read_rules
from router.rules.matching import Searcher, may_match
from router.rules.patterns import prepared
from tests.sandbox import write


def book_of(box, source):
    write(box.data / "rules.yaml", source)
    return read_rules(host_named("claude", str(box.project)))


def fired(book, text, files=()):
    return [("!" if f.rule.is_never else "") + f.rule.skill for f in book.fired_by(text, list(files))]


def bad_lines(book):
    return [int(re.search(r"line (\d+)", problem.text)[1]) for problem in book.problems]


@pytest.mark.parametrize(
    "source",
    [
        "- always: a\n  words: [invoice]\n- never: b\n  words: [invoice]",
        "rules:\n- skill: a\n  word: invoice\n- skill: b\n  keywords: bill, invoice\n  never: true",
        "version: 1\nrules: [{skills: [a], mode: always, regex: inv.ice}, {skill: b, mode: Never, word: invoice}]",
        "a: [invoice]\nb:\n  never: [invoice]",
        "skills:\n  a:\n    always:\n      words: invoice\n  b:\n    never:\n      pattern: /INVOICE/i",
        'always:\n  a: invoice\nnever:\n  - skill: b\n    patterns: "\\binvoice\\b"',
        "- when: {words: invoice}\n  use: /a\n- never: b\n  match:\n    words: |\n      bill\n      invoice",
        "\ufeff# Ours\r\n- always: a\r\n  words: invoice\r\n- words: invoice\r\n  skill: b\r\n  always: no\r\n",
    ],
)
def test_the_ways_to_write_a_rule(box, source):
    book = book_of(box, source)

    assert book.problems == []
    assert fired(book, "Send the Invoice.") == ["a", "!b"]
    assert fired(book, "Send the letter.") == []


@pytest.mark.parametrize(
    ("trigger", "hits", "misses"),
    [
        ("words: [ui, c++]", ["the UI's font", "in C++17", "改一下UI吧"], ["build it", "abc++"]),
        ("words: pull request", ["a Pull\n request"], ["pull requests"]),
        ("words: ['migrat*', café, 发票]", ["migrations", "CAFE\u0301", "开发票了"], ["emigrate", "cafés"]),
        (r"pattern: '(?-i:[A-Z]{2,})-\d+'", ["see PAY-12"], ["utf-8"]),
        (r"pattern: '(?<!not\s+)deploy'", ["deploy it"], ["do not  deploy"]),
        ("files: '*.pdf'", ["read (a/B.PDF).", "@x.pdf:3", r"C:\a\b.pdf", "报告.pdf"], ["pdf", "a.pdfx"]),
        ("files: '*.js'", ["App.js"], ["Node.js", "https://example.com/a.js"]),
        (
            "files: ['src/**/*.{ts,tsx}', '!*.test.ts']",
            ["src/a.ts", "./src/b/c.tsx"],
            ["x/src/a.ts", "src/a.test.ts"],
        ),
        ("files: [Dockerfile, BUILD, docs/]", ["the Dockerfile", "a/docs/b.md"], ["build the docs"]),
        ("files: 'app/[id]/*.ts'", ["app/[id]/page.ts"], ["app/x/page.ts", "app/[id]/a/b.ts"]),
    ],
)
def test_what_a_trigger_matches(box, trigger, hits, misses):
    book = book_of(box, f"- always: a\n  {trigger}")

    assert [text for text in hits + misses if fired(book, text)] == hits


def test_a_touched_file_is_matched_from_the_project(box):
    book = book_of(box, "a: {files: 'db/*.sql'}\nb: {files: 'project/'}")

    assert fired(book, "go on", [f"{box.project}/db/1.sql"]) == ["a"]
    assert fired(book, "go on", ["/elsewhere/db/1.sql"]) == []


@pytest.mark.parametrize(
    ("bad", "line"),
    [
        ("  - always: x\n    pattern: '(open'", 5),
        ("  - always: x\n    pattern: '((a{999}){999}){999}'", 5),
        ("  - always: x\n    wrods: invoice", 5),
        ("  - always: x", 4),
        ("  - words: invoice", 4),
        ("  - skill: x\n    words: invoice\n    action: nevr", 6),
        ("  - skill: x\n    words: invoice\n    never: maybe", 6),
        ("  - always: x\n    words: ['']", 5),
        ("  - always: x\n    files: *.pdf", 5),
        ("  - always: x\n    words: [invoice", 5),
        ("  - always: x\n    words: 'invoice", 5),
        ("  - always: x\n\twords: invoice", 5),
        ("  - skill: x\n    words: invoice\n  never: true", 6),
        ("  - just words", 4),
        ("  - skill: x\n    words: invoice\n    skill: y", 6),
    ],
)
def test_a_bad_rule_names_its_line_and_leaves_the_others(box, bad, line):
    book = book_of(
        box, f"rules:\n  - always: a\n    words: invoice\n{bad}\n  - always: b\n    words: ['invoice']\n"
    )

    assert bad_lines(book) == [line]
    assert fired(book, "invoice") == ["a", "b"]
    assert book.rules[-1].line == 5 + bad.count("\n")


def test_a_file_that_cannot_be_read_says_why(box):
    assert "not UTF-8" in book_of(box, "a: b".encode("utf-16")).problems[0].text
    assert "larger than" in book_of(box, "#" * 300_000).problems[0].text
    assert book_of(box, "# None yet.\nrules:\n").problems == []


def test_the_rules_before_the_limit_on_patterns_hold(box):
    book = book_of(box, "".join(f"s{number}: {{pattern: 'x{number}y'}}\n" for number in range(1, 1100)))

    assert bad_lines(book) == [1001]
    assert fired(book, "x1000y x1001y") == ["s1000"]


def test_slow_patterns_are_given_up_and_the_rest_fire(box):
    slow = "- {always: slow, pattern: '^(a|aa)+$'}\n"
    book = book_of(box, slow * 8 + "- {always: quick, pattern: 'a+!'}\n")

    assert fired(book, "a" * 80 + "!") == ["quick"]
    assert bad_lines(book) == list(range(1, 9))
    assert "slow" in fired(book, "aaa")


def test_skill_rules_json_means_what_it_does_to_its_own_hook(box):
    prompt = {"keywords": ["Zod"], "intentPatterns": ["(", r"(?<verb>add|fix)[^]*?\bAPI\b(?! key)", r"x[\w-.]\-y"]}
    files = {"pathPatterns": ["api/**/*.ts"], "pathExclusions": ["**/*.test.ts"], "contentPatterns": ["router"]}
    skill = {"enforcement": "block", "priority": "High ", "promptTriggers": prompt, "fileTriggers": files}
    source = json.dumps({"version": "1.0", "skills": {"backend": skill}}, indent="\t")
    path = write(box.config / "skills/skill-rules.json", source)
    book = book_of(box, "")

    hits = ["zodiac", "Fix\nthe api", "add一个API吧", "add一个API吧" + " x" * 9000, "x.-y", "see api/v1/a.ts"]
    assert [text for text in [*hits, "add an API key", "api/a.test.ts"] if fired(book, text)] == hits
    assert (book.rules[0].line, book.rules[0].priority) == (4, 1)
    assert bad_lines(book) == [source.split("\n").index('\t\t\t\t\t"(",') + 1]
    assert book.unused_keys[str(path)] == ["enforcement", "fileTriggers.contentPatterns"]


def test_a_prepared_pattern_finds_what_re_finds():
    chance = random.Random(1)
    pieces = [
        "a",
        "B",
        "ab",
        "é",
        ".",
        r"\b",
        "[ab]",
        "(a|bc)",
        "(ab|)",
        "(?:b|c+)",
        "(?!a)",
        "(?<=b)",
        "^",
        "$",
        "|",
    ]
    for _ in range(300):
        parts = [chance.choice(pieces) for _ in range(chance.randint(1, 4))]
        source = "".join(f"(?:{part}){chance.choice('?*+')}" if chance.random() < 0.3 else part for part in parts)
        pattern = prepared(source)
        for _ in range(20):
            text = "".join(chance.choices("abcAÉ ", k=chance.randint(0, 6)))
            found = may_match(pattern, text.casefold()) and Searcher().finds(pattern, text)
            assert found == bool(re.search(source, text, re.IGNORECASE)), (source, text)
