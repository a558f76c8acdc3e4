"""What a script can do, in the words of an advisory."""

from enum import Enum

from router.text import quoted

LONGEST_EVIDENCE = 60


class Ability(Enum):
    CONNECT = "uses the network"
    START = "can start a program"
    EVALUATE = "evaluates text as code"
    WRITE = "can write or delete files, also outside its folder"
    ENVIRONMENT = "reads the environment"
    UNKNOWN = "cannot be judged"


# Each ability, with the first words of the script that show it.
Abilities = dict[Ability, str]


def described(abilities: Abilities) -> list[str]:
    return [
        f"{ability.value} ({quoted(abilities[ability], LONGEST_EVIDENCE)})"
        for ability in Ability
        if ability in abilities
    ]
