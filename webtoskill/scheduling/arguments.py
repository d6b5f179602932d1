"""The options that scrapyd cannot carry as they are: how `schedule` sends them, and how the spider takes them."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from webtoskill.store import files

NAME = "skill_name"  # scrapyd keeps `name` for the spider's
# A node cannot read the sender's files, so their text travels with the job.
FILE_TEXTS = {"metadata": "metadata_text", "profile": "profile_text"}


def packed(options: Mapping[str, str]) -> dict[str, str]:
    arguments = {NAME if key == "name" else key: value for key, value in options.items()}
    for key in FILE_TEXTS.keys() & options.keys():
        path = Path(options[key])
        arguments |= {key: path.name, FILE_TEXTS[key]: files.read_text(path)}
    return arguments


@contextmanager
def unpacked(arguments: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """The options under their own names. The files last as long as the block."""
    options = {"name" if key == NAME else key: value for key, value in arguments.items()}
    with ExitStack() as stack:
        for key, text_key in FILE_TEXTS.items():
            if text_key in options:
                path = Path(stack.enter_context(TemporaryDirectory()), Path(options.get(key, "")).name or key)
                files.write(path, options.pop(text_key))
                options[key] = str(path)
        yield options
