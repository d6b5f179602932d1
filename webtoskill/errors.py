"""The one exception that users are meant to see."""


class WebToSkillError(Exception):
    """An expected failure. Its message names the cause and the next step."""


def explain(error: WebToSkillError | OSError) -> str:
    """One sentence for an expected failure; a file that cannot be written is one too."""
    if isinstance(error, WebToSkillError):
        return str(error)
    place = error.filename2 or error.filename or "the output folder"
    return f"Cannot write to {place} ({error.strerror or error}); choose a writable folder with free space."
