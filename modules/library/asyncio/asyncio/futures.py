"""A result that is still to come."""

from __future__ import annotations

import kiln

from .state import get_event_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__atomic__ = True  # SIGTERM waits until other code runs, or the loop sleeps
PENDING, FINISHED, CANCELLED = range(3)


class CancelledError(BaseException):
    __module__ = "asyncio.exceptions"


class InvalidStateError(Exception):
    __module__ = "asyncio.exceptions"


class _Unseen:
    """Reports a future's exception if that is collected before anybody has asked for it."""

    def __init__(self, future: Future) -> None:
        self.future: Any = future
        loop = future._loop
        loop._unseen += 1
        loop._look_interval = 0.001
        # Whoever waits for the future has a moment to ask, which spares a collection.
        loop._next_look = loop.time() + 0.001 if future._callbacks else 0

    def __del__(self) -> None:
        future = self.future
        if future is not None:
            future._mark_seen()
            future._loop.call_exception_handler({
                "message": f"{type(future).__name__} exception was never retrieved",
                "exception": future._exception, "future": future})
            if future._loop.is_running():
                kiln.after(0, bool)  # wakes the loop, which the handler may have given work


class Future:
    __class_getitem__: Any = classmethod(type(list[int]))
    _result: Any = None
    _exception: Any = None
    _unseen: _Unseen | None = None
    _cancel_message: Any = None

    def __init__(self, *, loop: Any = None) -> None:
        self._loop = get_event_loop() if loop is None else loop
        self._state = PENDING
        self._callbacks: list[Any] = []

    def _details(self) -> str:
        if self._state != FINISHED:
            return ""
        failed = self._exception is not None
        return f" exception={self._exception!r}" if failed else f" result={self._result!r}"

    def __repr__(self) -> str:
        state = ("pending", "finished", "cancelled")[self._state]
        return f"<{type(self).__name__} {state}{self._details()}>"

    def get_loop(self) -> Any:
        return self._loop

    def done(self) -> bool:
        return self._state != PENDING

    def cancelled(self) -> bool:
        return self._state == CANCELLED

    def _cancellation(self) -> CancelledError:
        message = self._cancel_message
        return CancelledError() if message is None else CancelledError(message)

    def _mark_seen(self) -> None:
        if self._unseen:
            self._unseen.future = None
            self._unseen = None
            self._loop._unseen -= 1

    def exception(self) -> Any:
        if self._state == CANCELLED:
            raise self._cancellation()
        if self._state == PENDING:
            raise InvalidStateError("Exception is not set.")
        self._mark_seen()
        return self._exception

    def result(self) -> Any:
        if self._state == FINISHED and self._exception is None:
            return self._result
        if self._state == PENDING:
            raise InvalidStateError("Result is not set.")
        raise self.exception()

    def _settle(self, state: int) -> None:
        callbacks, self._callbacks, self._state = self._callbacks, [], state
        try:
            self._loop._ready += [(callback, self) for callback in callbacks]
        except MemoryError:
            self._callbacks, self._state = callbacks, PENDING
            raise

    def cancel(self, msg: Any = None) -> bool:
        self._mark_seen()
        if self._state != PENDING:
            return False
        self._cancel_message = msg
        self._settle(CANCELLED)
        return True

    def set_result(self, result: Any) -> None:
        if self._state != PENDING:
            raise InvalidStateError("invalid state")
        self._result = result
        self._settle(FINISHED)

    def set_exception(self, exception: Any) -> None:
        if self._state != PENDING:
            raise InvalidStateError("invalid state")
        error = exception() if isinstance(exception, type) else exception
        if not isinstance(error, BaseException):
            raise TypeError("invalid exception object")
        if type(error) is StopIteration:
            raise TypeError("StopIteration cannot be raised into a Future")
        self._exception, self._unseen = error, _Unseen(self)
        self._settle(FINISHED)

    def add_done_callback(self, fn: Any) -> None:
        if self._state == PENDING:
            self._callbacks.append(fn)
        else:
            self._loop._ready.append((fn, self))

    def remove_done_callback(self, fn: Any) -> int:
        before = len(self._callbacks)
        self._callbacks = [callback for callback in self._callbacks if callback != fn]
        return before - len(self._callbacks)

    def __await__(self) -> Any:
        if self._state == PENDING:
            yield self
        return self.result()

    __iter__ = __await__


def isfuture(obj: object) -> bool:
    return isinstance(obj, Future)


def release(future: Future, result: Any = None) -> None:
    """Lets go whoever waits for a future, unless they have given up."""
    if future._state == PENDING:
        future.set_result(result)
