"""Which messages are routed at all."""

import pytest

from tests.sandbox import ASK_CHANGELOG, ASK_SQL

LOG = "2027-01-01 10:00:01 INFO write release notes and changelog from merged commits\n"
DIFF = f'--- a/jobs.py\n+++ b/jobs.py\n@@ -4,1 +4,2 @@\n def nightly():\n+  log("{ASK_CHANGELOG}")'
WHY = "Why does the indentation fail here?"

SILENT = {
    "chat": [
        "hi",
        "thanks a lot, that was great!",
        "haha ok cool",
        "good morning :)",
        "👍",
        "thanks for the release notes and changelog!",
        "nice work on the changelog, thank you",
        "the release notes and the changelog look great",
    ],
    "yes/no": [
        "Is the changelog written from the merged commits?",
        "did you write the release notes and changelog",
        "Do we have release notes for the merged commits?",
        "Quick question: are the release notes in the changelog?",
        "the release notes are in the changelog, right?",
        "hey, are the release notes and changelog done?",
    ],
    "names the skill": [
        "use the changelog skill to write release notes from merged commits",
        "write release notes from merged commits with /changelog",
        "$changelog write release notes from merged commits",
        "use the sql tuning skill on the slow SQL query",
        "what does sql-tuning do about slow SQL queries?",
    ],
    "under six words": ["the changelog", "that changelog though"],
    "slash command": [f"/review {ASK_CHANGELOG}", f"/plugin:thing {ASK_CHANGELOG}"],
    "the host sent": [f"<task-notification>\n<summary>{ASK_CHANGELOG}</summary>\n</task-notification>"],
}

NOT_THE_REQUEST = [
    f"{WHY}\n\n{DIFF}",
    f"{WHY}\n```diff\n{DIFF}\n```",
    f"{WHY}\n```\n{ASK_CHANGELOG}",
    f"{WHY}\n{LOG * 5}",
    f"{WHY}\n{LOG * 20_000}",
    f"{WHY}\n> {ASK_CHANGELOG}",
    f"{WHY}\n\n    # {ASK_CHANGELOG}\n    run()",
    f'{WHY}\n<pasted_content id="a1">\n{ASK_CHANGELOG}\n</pasted_content id="a1">',
    f'Translate "{ASK_CHANGELOG}" into French',
    f"Translate “{ASK_CHANGELOG}” into French",
    "open https://example.com/write/release-notes/changelog/merged/commits in the browser",
    "rename src/release/notes/changelog/merged_commits.py to something shorter",
    "Don’t write release notes or a changelog from the merged commits.",
    "Don't write release notes or a changelog from the merged commits.",
    "I do not want a summary, release notes or a changelog",
    "Don't go ahead and write the release notes",
    "stop writing release notes and changelogs",
    "No need to write the release notes and changelog from the merged commits",
    "Water the plants instead of writing release notes and a changelog from merged commits",
]

ROUTED = [
    f"hi there! {ASK_CHANGELOG}",
    "Can you write the release notes and changelog?",
    "do my release notes and changelog",
    "would like release notes and a changelog for the merged commits",
    f"Is the build green? {ASK_CHANGELOG}.",
    "Write the changelog",
    "without touching the code write the release notes",
    "Don't touch the schema and write the release notes",
    "don't touch the schema, write the release notes or a changelog",
    "thanks for that now write the release notes",
    "make the release notes and changelog look great",
    "write release notes for the /changelog endpoint",
    "Don't forget to write the release notes and changelog from the merged commits",
    f"/home/me/app is the repository. {ASK_CHANGELOG}",
    f"Don’t speed up the slow SQL query. {ASK_CHANGELOG}",
    f"Don't touch the SQL but {ASK_CHANGELOG.lower()}",
    f"Things to do:\n    - {ASK_CHANGELOG}",
    ASK_CHANGELOG.upper(),
    "2027-01-01 10:00:01 ERROR slow SQL query\n" * 30_000 + ASK_CHANGELOG,
    '<pasted_content id="a">\n' + f"{ASK_SQL}\n" * 5_000 + f'</pasted_content id="a">\n{ASK_CHANGELOG}',
]


@pytest.mark.parametrize("rule", SILENT)
def test_never_activate_rules(box, rule):
    answers = box.two_skills().batch(*SILENT[rule])

    assert [(a["skill"], rule in a["reason"] or "for nothing" in a["reason"]) for a in answers] == [
        (None, True)
    ] * len(answers)


def test_a_silenced_message_is_still_ranked(box):
    answer = box.two_skills().match(SILENT["yes/no"][0])

    assert (answer["action"], answer["ranking"][0]["skill"]) == ("none", "changelog")


def test_pastes_quotations_paths_and_negations_are_not_the_request(box):
    answers = box.two_skills().batch(*NOT_THE_REQUEST)

    assert [message[:80] for message, a in zip(NOT_THE_REQUEST, answers, strict=True) if a["skill"]] == []


def test_a_task_is_found_among_them(box):
    answers = box.two_skills().batch(*ROUTED)

    assert [message[-80:] for message, a in zip(ROUTED, answers, strict=True) if a["skill"] != "changelog"] == []


def test_the_routers_own_output_pasted_back_is_ignored(box):
    reply = box.two_skills().init().say(ASK_CHANGELOG)

    for pasted in (
        reply.note,
        reply.notice,
        f"  ⎿  UserPromptSubmit says: {reply.notice}",
        "Hint: changelog — invoking",
    ):
        assert box.say(f"Where does this line come from?\n{pasted}").raw == {}
        assert box.say(f"Where does this line come from?\n{pasted}\n{ASK_SQL}").skill == "sql-tuning"
