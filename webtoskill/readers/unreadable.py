"""How a reader refuses a file."""

from enum import StrEnum


class Problem(StrEnum):
    """Why a file gave no page. The value is shown to the user."""

    DAMAGED = "damaged"
    LOCKED = "locked"
    SCANNED = "scanned"
    NO_TEXT = "empty"
    TOO_LARGE = "too large"


class Unreadable(Exception):
    """Fails this file alone. `detail` is a short phrase, such as "it has 30,000 pages; the limit is 10,000"."""

    def __init__(self, problem: Problem, detail: str) -> None:
        super().__init__(problem, detail)  # both, so that it survives the trip from a worker process
        self.problem, self.detail = problem, detail
