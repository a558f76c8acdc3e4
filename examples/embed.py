"""A tiny host built on the API: python examples/embed.py"""

from pathlib import Path

from router.api import Catalogue, Router, UserError

LINES = (
    "Can you make a pitch deck from my notes?",
    "thanks!",
    "/changelog since v2.0",
    "/skill sql-tuning",
    "/help",
)


def main() -> None:
    catalogue = Catalogue([Path(__file__).with_name("skills")], include=lambda skill: skill.name != "sql-tuning")
    router = Router(catalogue)
    print(f"The model's prompt lists {len(catalogue)} skills:\n{catalogue.index()}")
    for line in LINES:
        print(f"\n> {line}")
        try:
            turn = catalogue.resolve(line, builtins={"help", "quit"})
        except UserError as refusal:
            print(f"Refused: {refusal}")
            continue
        if turn is not None:
            print(f"The user's turn becomes:\n{turn}")
        elif skill := router.match(line).skill:
            print(f"Loading {skill}: {len(catalogue.read(skill))} characters.")
        else:
            print("No skill.")


if __name__ == "__main__":
    main()
