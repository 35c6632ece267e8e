"""Coroutines, on the loop that also serves the modules' tasks: see docs/tasks.md."""

from __future__ import annotations

from .events import AbstractEventLoop, Handle, TimerHandle, new_event_loop, run, set_event_loop
from .futures import CancelledError, Future, InvalidStateError, isfuture
from .state import get_event_loop, get_running_loop
from .tasks import (Task, all_tasks, create_task, current_task, ensure_future, iscoroutine, sleep,
                    sleep_ms)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TimeoutError = TimeoutError

# These take no RAM until they are first used.
_PARTS = {
    "waiting": "gather wait wait_for wait_for_ms as_completed shield timeout timeout_at Timeout "
               "TaskGroup FIRST_COMPLETED FIRST_EXCEPTION ALL_COMPLETED",
    "locks": "Event Lock Condition Semaphore BoundedSemaphore ThreadSafeFlag",
    "queues": "Queue LifoQueue PriorityQueue QueueEmpty QueueFull",
}
_STREAMS = ("open_connection", "start_server", "StreamReader", "StreamWriter", "Server",
            "IncompleteReadError", "LimitOverrunError")

__all__ = ["AbstractEventLoop", "Handle", "TimerHandle", "get_event_loop", "get_running_loop",
           "new_event_loop", "run", "set_event_loop", "CancelledError", "Future",
           "InvalidStateError", "isfuture", "Task", "all_tasks", "create_task", "current_task",
           "ensure_future", "iscoroutine", "iscoroutinefunction", "sleep", "sleep_ms",
           "TimeoutError", *" ".join(_PARTS.values()).split()]


class _Policy:
    get_event_loop = staticmethod(get_event_loop)
    new_event_loop = staticmethod(new_event_loop)
    set_event_loop = staticmethod(set_event_loop)


def get_event_loop_policy() -> _Policy:
    return _Policy()


def set_event_loop_policy(policy: None) -> None:
    """There is only the default policy, and setting it again forgets the current loop."""
    if policy is not None:
        raise NotImplementedError("Kiln has only the default event loop policy")
    set_event_loop(None)


def iscoroutinefunction(func: Any) -> bool:
    while hasattr(func, "__func__") or hasattr(func, "func"):
        func = func.__func__ if hasattr(func, "__func__") else func.func
    return hasattr(func, "__code__") and bool(func.__code__.co_flags & 0x80)


def __getattr__(name: str) -> Any:
    for part, names in _PARTS.items():
        if name in names.split():
            module = __import__("asyncio." + part, None, None, [name])
            value = globals()[name] = getattr(module, name)
            return value
    if name in _STREAMS:  # a module of its own, which needs sockets
        return getattr(__import__("_streams"), name)
    raise AttributeError(f"module 'asyncio' has no attribute {name!r}")
