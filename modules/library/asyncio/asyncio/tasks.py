"""Coroutines that the loop drives."""

from __future__ import annotations

from kiln import Event, dialect

from . import state
from .futures import CANCELLED, PENDING, CancelledError, Future, release

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__atomic__ = True  # SIGTERM waits until other code runs, or the loop sleeps
_made = 0


def iscoroutine(obj: object) -> bool:
    return hasattr(obj, "send") and hasattr(obj, "throw") and not isinstance(obj, type)


class Task(Future):
    _must_cancel = False
    _cancel_requests = 0

    def __init__(self, coro: Any, *, loop: Any = None, name: Any = None) -> None:
        global _made
        if not iscoroutine(coro):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        super().__init__(loop=loop)
        self._loop._check_open()
        self._coro = coro
        self._awaited: Any = None
        if name is None:
            _made += 1
        self._name = _made if name is None else str(name)
        self._next_step = self._step, None
        # If memory runs out between the two, nothing waits for a task that never starts.
        self._loop._ready.append(self._next_step)
        self._loop._tasks[self] = None

    def _details(self) -> str:
        return f" name={self.get_name()!r} coro={self._coro!r}{super()._details()}"

    def get_coro(self) -> Any:
        return self._coro

    def get_name(self) -> str:
        return self._name if isinstance(self._name, str) else f"Task-{self._name}"

    def set_name(self, value: object) -> None:
        self._name = str(value)

    def set_result(self, result: Any) -> None:
        raise RuntimeError("Task does not support set_result operation")

    def set_exception(self, exception: Any) -> None:
        raise RuntimeError("Task does not support set_exception operation")

    def cancel(self, msg: Any = None) -> bool:
        self._mark_seen()
        if self._state != PENDING:
            return False
        self._cancel_requests += 1
        if self._awaited is None or not self._awaited.cancel(msg):
            self._must_cancel, self._cancel_message = True, msg
        return True

    def cancelling(self) -> int:
        return self._cancel_requests

    def uncancel(self) -> int:
        self._cancel_requests = max(self._cancel_requests - 1, 0)
        return self._cancel_requests

    def _step(self, error: Any) -> None:
        if self._must_cancel:
            self._must_cancel = False
            if not isinstance(error, CancelledError):
                error = self._cancellation()
        loop = self._loop
        loop._current = self
        try:
            awaited = self._coro.send(None) if error is None else self._coro.throw(error)
        except BaseException as outcome:
            loop._current = None
            self._end(outcome)
            return
        loop._current = None
        if awaited is None:
            loop._ready.append(self._next_step)
        else:
            self._wait_for(awaited)

    def _wait_for(self, awaited: Any) -> None:
        if isinstance(awaited, Event):
            awaited = self._loop._next_signal(awaited)
        if not isinstance(awaited, Future):
            fault = f"Task got bad yield: {awaited!r}"
        elif awaited._loop is not self._loop:
            fault = f"Task {self!r} got Future {awaited!r} attached to a different loop"
        elif awaited is self:
            fault = f"Task cannot await on itself: {self!r}"
        else:
            self._awaited = awaited
            awaited.add_done_callback(self._wake)
            if self._must_cancel and awaited.cancel(self._cancel_message):
                self._must_cancel = False
            return
        self._loop._ready.append((self._step, RuntimeError(fault)))

    def _wake(self, future: Future) -> None:
        self._awaited = None
        if self._must_cancel and isinstance(future._result, Event) and hasattr(future, "event"):
            future._result.signal()  # it was taken for a task that no longer wants it
        self._step(future._cancellation() if future._state == CANCELLED else future.exception())

    def _end(self, outcome: BaseException) -> None:
        self._loop._tasks.pop(self, None)
        if isinstance(outcome, CancelledError):
            Future.cancel(self, outcome.args[0] if outcome.args else None)
        elif not isinstance(outcome, StopIteration):
            Future.set_exception(self, outcome)
            if isinstance(outcome, (KeyboardInterrupt, SystemExit)):
                self._mark_seen()
                raise outcome
        elif self._must_cancel:
            Future.cancel(self, self._cancel_message)
        else:
            Future.set_result(self, outcome.value)


def create_task(coro: Any, *, name: Any = None) -> Task:
    if state.running is None and not dialect:
        raise RuntimeError('no running event loop; dialect("micropython") accepts this')
    return Task(coro, name=name)


async def _await(awaitable: Any) -> Any:
    return await awaitable


def ensure_future(awaitable: Any, *, loop: Any = None) -> Future:
    if isinstance(awaitable, Future):
        if loop is not None and loop is not awaitable._loop:
            raise ValueError("The future belongs to a different loop than the one specified")
        return awaitable
    if iscoroutine(awaitable):
        return Task(awaitable, loop=loop)
    if not hasattr(awaitable, "__await__"):
        raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
    return Task(_await(awaitable), loop=loop)


def current_task(loop: Any = None) -> Any:
    return (loop or state.get_running_loop())._current


def all_tasks(loop: Any = None) -> set[Task]:
    return set((loop or state.get_running_loop())._tasks)


class _Turn:
    """Awaiting it lets the other tasks run once."""

    def __await__(self) -> Any:
        yield


_TURN = _Turn()


async def sleep(delay: float, result: Any = None) -> Any:
    if delay <= 0:
        await _TURN
        return result
    loop = state.get_running_loop()
    future = Future(loop=loop)
    timer = loop.call_later(delay, release, future, result)
    try:
        return await future
    finally:
        timer.cancel()


def sleep_ms(ms: float) -> Any:
    return sleep(ms / 1000)
