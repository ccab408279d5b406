"""Calling the library: options in, failures and warnings out, and who frees what."""

import _thread
import ctypes
import itertools
import os
import sys
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping
from ctypes import byref, c_void_p
from typing import Any, Self

from . import _library as c
from ._errors import Error, FileError, InvalidError, LimitError, Message, ModelWarning
from ._library import lib

FilePath = str | os.PathLike[str]

_FAILURES = {
    c.CM_INVALID: InvalidError,
    c.CM_IO_ERROR: FileError,
    c.CM_OVER_LIMIT: LimitError,
    c.CM_NO_MEMORY: LimitError,
}

# A signal may be delivered to another thread, and then wakes nobody.
_SECONDS_BETWEEN_LOOKS = 0.1


def encode(text: FilePath) -> bytes:
    encoded = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in encoded:
        raise InvalidError(Message("error", f"{text!r} holds a null character; remove it"))
    return encoded


def decode(text: bytes | None) -> str | None:
    return None if text is None else text.decode("utf-8", "surrogateescape")


def items(item_at: Callable[[Any, int], Any], owner: object) -> Iterator[Any]:
    """What a function whose name ends in _at has."""
    for index in itertools.count():
        if not (item := item_at(owner, index)):
            return
        yield item.contents


def _free(free: Callable[[int], None], address: int, process: int, _needs: object) -> None:
    if os.getpid() == process:  # a forked child lacks the threads that a cursor would wait for
        free(address)


class Handle(c_void_p):
    """A pointer to an object of the library's."""

    def own(self, free: Callable[[int], None], *needs: object) -> Self:
        """Has the object freed once the handle is gone, and only then what it `needs`."""
        if self.value:
            finalizer = weakref.finalize(self, _free, free, self.value, os.getpid(), needs)
            finalizer.atexit = False  # type: ignore[misc]  # another thread may still be using it
        return self


def _spell(value: object) -> bytes:
    if isinstance(value, bool):
        return b"true" if value else b"false"
    if isinstance(value, list | tuple | set | frozenset | range):
        return b",".join(map(_spell, value))
    return encode(value if isinstance(value, str | os.PathLike) else str(value))


def _message(given: c.cm_message) -> Message:
    return Message(
        ("note", "warning", "error")[given.level],
        decode(given.text) or "",
        given.kind.decode(),
        decode(given.file),
        given.line or None,
        given.column or None,
        decode(given.excerpt),
    )


def _levels_to_caller() -> int:
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


class Job:
    """A cm_job, for one question."""

    def __init__(self, *options: Mapping[str, object]) -> None:
        self.handle = Handle(lib.cm_job_new()).own(lib.cm_job_free)
        if not self.handle:
            raise MemoryError
        self._borrowed: list[Handle] = []
        self._warned = 0
        for name, value in (item for each in options for item in each.items()):
            option = encode(name.removesuffix("_").replace("_", "-"))
            if isinstance(value, Handle):
                self._borrowed.append(value)
                self.need(lib.cm_job_set_suite(self.handle, option, value))
            elif value is not None and (value or name != "allow"):
                self.need(lib.cm_job_set(self.handle, option, _spell(value)))

    def messages(self) -> list[Message]:
        return [_message(each) for each in items(lib.cm_job_message_at, self.handle)]

    def summary(self) -> str:
        return decode(lib.cm_job_summary(self.handle)) or ""

    def need(self, status: int) -> None:
        if status not in (c.CM_OK, c.CM_NEGATIVE):
            first = _message(lib.cm_job_error(self.handle).contents)
            raise _FAILURES.get(status, Error)(first, self.messages())

    def wait_for(self, work: Callable[[], int]) -> None:
        """Runs `work` on a thread of its own, so that this one can take Ctrl-C and cancel it.

        OpenMP's threads also end with that thread, which leaves the process safe to fork.
        """
        outcome: list[int | BaseException] = []
        running = _thread.allocate_lock()
        running.acquire()

        def run() -> None:
            try:
                outcome.append(work())
            except BaseException as failure:  # noqa: BLE001 (the caller raises it)
                outcome.append(failure)
            running.release()

        _thread.start_new_thread(run, ())
        try:
            while not running.acquire(timeout=_SECONDS_BETWEEN_LOOKS):
                pass
        finally:
            if not outcome:
                lib.cm_job_cancel(self.handle)
                running.acquire()
        if isinstance(outcome[0], BaseException):
            raise outcome[0]
        self.need(outcome[0])

    def pass_on_warnings(self) -> None:
        """Those of the current call that have not been passed on yet."""
        while message := lib.cm_job_message_at(self.handle, self._warned):
            self._warned += 1
            if message.contents.level == c.CM_WARNING:
                warnings.warn(ModelWarning(_message(message.contents)), stacklevel=_levels_to_caller())

    def run(self, work: Callable[[], int]) -> None:
        self._warned = 0
        self.wait_for(work)
        self.pass_on_warnings()

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        self.run(lambda: function(self.handle, *arguments))

    def make(self, function: Callable[..., int], free: Callable[[int], None], *arguments: object) -> Handle:
        """Calls a function whose last argument takes a new object."""
        made = Handle()
        needs = [each for each in arguments if isinstance(each, Handle)]
        if function is lib.cm_cursor_open:
            needs += [self.handle, *self._borrowed]

        def work() -> int:
            status = function(self.handle, *arguments, byref(made))
            made.own(free, needs)
            return status

        self.run(work)
        return made

    def write_file(self, function: Callable[..., int], source: Handle, path: FilePath) -> None:
        """Calls a function that takes an output. Only a whole result replaces the file."""

        def work() -> int:
            file = c_void_p()
            status: int = lib.cm_file_open(self.handle, encode(path), byref(file))
            if status != c.CM_OK:
                return status
            if (status := function(self.handle, source, lib.cm_file_output(file))) == c.CM_OK:
                return int(lib.cm_file_commit(file))
            lib.cm_file_discard(file)
            return status

        self.run(work)

    def write_bytes(self, function: Callable[..., int], source: Handle, name: FilePath | None) -> bytes:
        """The same into memory, for a file of this name."""
        pieces: list[bytes] = []

        def write(_context: None, start: int, size: int) -> int:
            try:
                pieces.append(ctypes.string_at(start, size))
            except MemoryError:
                return c.CM_NO_MEMORY
            return c.CM_OK

        output = c.cm_output(c.WriteCallback(write), name=encode(name) if name else None)
        self.call(function, source, byref(output))
        return b"".join(pieces)
