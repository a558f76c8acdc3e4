"""The job model: which jobs a message asks for, and which a skill does. training/jobs.md defines these labels."""

# Each completes "reads as ...".
NO_JOBS = {
    "ack": "a go-ahead, an answer or a status",
    "tweak": "a small edit or a correction",
    "ask": "a question",
    "run": "an order to run something",
    "chat": "small talk",
}
# Each completes "a request to ...".
JOBS = {
    "commit": "commit",
    "pr": "open a pull request",
    "merge": "branch or merge",
    "ci": "work on CI",
    "debug": "debug",
    "test": "write tests",
    "qa": "try something for real",
    "review": "review",
    "feedback": "address review comments",
    "brainstorm": "explore an idea",
    "plan": "write a plan",
    "execute": "carry out a plan",
    "feature": "build a feature",
    "refactor": "refactor",
    "ui": "design an interface",
    "docs": "write documentation",
    "release": "release",
    "deploy": "deploy",
    "perf": "improve performance",
    "security": "work on security",
    "db": "work on a database",
    "deps": "manage dependencies",
    "lint": "fix lint or type errors",
    "issue": "work on a ticket",
    "research": "research",
    "agent": "set up the agent",
    "write": "write prose",
    "data": "analyse data",
    "slides": "make slides",
    "sheet": "work on a spreadsheet",
    "document": "work on a Word or PDF file",
    "diagram": "draw a diagram",
    "media": "make an image, a video or a sound",
    "translate": "translate",
    "marketing": "do marketing",
    "product": "manage a product",
    "business": "do business work",
    "message": "handle mail, chat or meetings",
    "other": "do a task of another kind",
}
# How much of its job a skill suits: all of it, what is done in one language or framework, or one niche.
SCOPES = ("general", "stack", "narrow")

# Labels, each with its chance.
Chances = dict[str, float]


def reading(label: str) -> str:
    return f"reads as {NO_JOBS[label]}" if label in NO_JOBS else f"reads as a request to {JOBS[label]}"
