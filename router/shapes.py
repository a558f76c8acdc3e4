"""Reads values out of other programs' JSON, where anything may be missing or of another type."""


def mapping(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def texts(value: object) -> list[str]:
    """The strings of a list, or one string as a list."""
    return [value] if isinstance(value, str) else [item for item in items(value) if isinstance(item, str)]
