"""One thing that `sm doctor` found."""


class Finding:
    def __init__(self, kind: str, path: str, problem: str, remedy: str, is_error: bool = False) -> None:
        """An error stops routing or keeps a skill from loading. Anything else is a warning."""
        self.kind = kind
        self.path = path
        self.problem = problem
        self.remedy = remedy
        self.is_error = is_error
