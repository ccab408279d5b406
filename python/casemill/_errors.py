"""What the library has to say: messages, and the exceptions and warnings that carry them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Message(NamedTuple):
    """A finding about a model, a suite or an option. Lines and columns count from 1."""

    level: Literal["note", "warning", "error"]
    text: str
    kind: str = ""
    """A stable name such as "idle-cause", which the option `allow` takes."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None
    """The line itself."""

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        kind = f" [{self.kind}]" if self.kind and self.level != "error" else ""
        return f"{place}: {self.text}{kind}" if place else self.text + kind


class Error(Exception):
    """A call has failed. `text` says why and `file`, `line` and `column` where, as far as known."""

    def __init__(self, first: Message, messages: Sequence[Message] = ()) -> None:
        super().__init__(first, messages)
        self.text, self.file, self.line, self.column = first.text, first.file, first.line, first.column
        self.messages = tuple(messages) or (first,)
        """All that the call said: further errors, and the warnings and notes among them."""

    def __str__(self) -> str:
        lines = []
        for message in self.messages:
            lines.append(str(message) if message.level == "error" else f"{message.level}: {message}")
            if message.excerpt:
                lines.append(f"    {message.excerpt}")
        return "\n".join(lines)


class InvalidError(Error, ValueError):
    """The model, a suite or an option is wrong."""


class FileError(Error):
    """A file could not be read or written."""


class LimitError(Error):
    """The job is past a stated limit, or past its cap on memory."""


class ModelWarning(UserWarning):
    """Something that is probably a mistake. Its one argument is the `Message`."""
