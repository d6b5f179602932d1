"""How a reader refuses a file."""

from webtoskill.records.outcomes import Reason


class Unreadable(Exception):
    """Fails this file alone. `detail` is a short phrase, such as "it has 30,000 pages; the limit is 10,000"."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)  # both, so that it survives the trip from a worker process
        self.reason, self.detail = reason, detail
