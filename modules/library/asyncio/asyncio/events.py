"""The loop: callbacks that are ready, and those that wait for a time or for a kiln.Event.

It sleeps in kiln.wait(), so the modules' tasks run meanwhile. They may also run between any two of
its own lines, and so all that they do to it is to append to `_ready`.

A failure that nobody has asked for is reported when its future is collected. So while there is one,
the loop has the collector look for it: at once, and then after other work, at growing intervals.

If memory runs out while it wakes a task, that task may never run again. So the MemoryError ends the
loop, and run() does not wait for the tasks that are left.
"""

from __future__ import annotations

import sys
from _heapq import heapify, heappop, heappush
from time import monotonic

import kiln

from . import state
from .futures import Future, release
from .tasks import Task, ensure_future, iscoroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__atomic__ = True  # SIGTERM waits until other code runs, or the loop sleeps
_RESOLUTION = 1e-9


class Handle:
    def __init__(self, callback: Any, args: tuple[Any, ...]) -> None:
        if not callable(callback):
            raise TypeError(f"a callable object was expected, got {callback!r}")
        self._callback, self._args = callback, args

    def cancel(self) -> None:
        self._callback, self._args = None, ()

    def cancelled(self) -> bool:
        return self._callback is None

    def _run(self) -> None:
        if self._callback is not None:
            self._callback(*self._args)


class TimerHandle(Handle):
    _when: float

    def when(self) -> float:
        return self._when


class _Listener:
    """Hands the signals of a kiln.Event to the futures that wait for them, oldest first."""

    def __init__(self, loop: EventLoop, event: kiln.Event) -> None:
        self.loop, self.event = loop, event
        self.futures: list[Future] = []
        self.listen()

    def listen(self) -> None:
        self.task = kiln.on(self.event, self.hear, name="asyncio", once=True)

    def hear(self) -> None:
        self.loop._ready.append((_Listener.deliver, self))

    def deliver(self) -> None:
        self.futures = [future for future in self.futures if not future.done()]
        if self.futures:
            self.futures.pop(0).set_result(self.event)
        else:
            self.event.signal()
        if self.futures:
            self.listen()
        else:
            del self.loop._listeners[self.event]

    def withdraw(self, future: Future) -> None:
        if future in self.futures:
            self.futures.remove(future)
            if not self.futures and self.task.live:
                heard = self.task.runs
                self.task.end()
                if self.task.runs == heard == 0:
                    del self.loop._listeners[self.event]


class EventLoop:
    _current: Task | None = None
    _handler: Any = None
    _closed = _stopping = _winding_down = _debug = False
    _poller: Any = None  # waits in place of kiln.wait() when there are descriptors to watch
    _unseen = 0  # how many failures nobody has asked for
    _next_look = _look_interval = 0.0

    def __init__(self) -> None:
        self._ready: list[tuple[Any, Any]] = []  # a function and its one argument
        self._timers: list[tuple[float, int, TimerHandle]] = []  # a heap
        self._timers_made = 0
        self._timers_before_purge = 64
        self._tasks: dict[Task, None] = {}  # those that are not done
        self._listeners: dict[kiln.Event, _Listener] = {}
        self._generators: list[Any] = []  # weak references

    # ---- Scheduling ----

    def time(self) -> float:
        return monotonic()

    def _check_open(self) -> None:
        if self._closed:
            raise RuntimeError("Event loop is closed")

    def call_soon(self, callback: Any, *args: Any) -> Handle:
        self._check_open()
        handle = Handle(callback, args)
        self._ready.append((Handle._run, handle))
        return handle

    call_soon_threadsafe = call_soon

    def call_later(self, delay: float, callback: Any, *args: Any) -> TimerHandle:
        return self.call_at(monotonic() + delay, callback, *args)

    def call_at(self, when: float, callback: Any, *args: Any) -> TimerHandle:
        self._check_open()
        if when != when:
            raise ValueError("the time of a callback cannot be NaN")
        timers = self._timers
        if len(timers) >= self._timers_before_purge:
            timers[:] = [timer for timer in timers if timer[2]._callback is not None]
            heapify(timers)
            self._timers_before_purge = 2 * len(timers) + 16
        handle = TimerHandle(callback, args)
        handle._when = when
        self._timers_made += 1
        heappush(timers, (when, self._timers_made, handle))
        return handle

    def create_future(self) -> Future:
        return Future(loop=self)

    def create_task(self, coro: Any, *, name: Any = None) -> Task:
        return Task(coro, loop=self, name=name)

    def _next_signal(self, event: kiln.Event) -> Future:
        future: Any = Future(loop=self)
        future.event = event
        try:
            listener = self._listeners.get(event) or _Listener(self, event)
        except (RuntimeError, ValueError) as error:  # it has a task already
            future.set_exception(error)
        else:
            self._listeners[event] = listener
            listener.futures.append(future)
            future.add_done_callback(listener.withdraw)
        return future

    # ---- Running ----

    def _look(self) -> float | None:
        """Has the collector look for dropped failures, or else returns when it may.

        Until a variable is assigned, it keeps alive whatever an earlier call left in its place,
        which may be the task. So there is none such here, nor in the caller.
        """
        if monotonic() < self._next_look:
            return self._next_look
        import gc
        self._next_look = monotonic() + self._look_interval
        self._look_interval = min(2 * self._look_interval, 10)
        gc._collect_soon()  # type: ignore[attr-defined]
        return None

    def _wait(self, until: float | None) -> None:
        timers, ready = self._timers, self._ready
        while timers and timers[0][2]._callback is None:
            heappop(timers)
        if timers and (until is None or timers[0][0] < until):
            until = timers[0][0]
        if ready or self._stopping:
            until = 0
        timeout = until and max(until - monotonic(), 0)
        if self._poller:
            self._poller(timeout)
        elif timeout != 0:
            kiln.wait(timeout)
        now = monotonic() + _RESOLUTION
        while timers and timers[0][0] <= now:
            ready.append((Handle._run, heappop(timers)[2]))

    def _run_until_stopped(self) -> None:
        function: Any
        argument: Any
        ready = self._ready
        while True:
            done = 0
            function = argument = until = None  # See _look().
            until = self._look() if self._unseen else None
            if self._timers or self._poller or not ready:
                self._wait(until)
            try:
                for function, argument in ready[:]:
                    done += 1
                    function(argument)
            except (SystemExit, KeyboardInterrupt):
                raise
            except BaseException:
                if isinstance(sys.exception(), MemoryError) and (
                        function is not Handle._run or argument._callback is release):
                    raise
                self.call_exception_handler({
                    "message": "Exception in callback", "exception": sys.exception(),
                    "handle": argument if function is Handle._run else function})
                continue
            finally:
                del ready[:done]
            if self._stopping:
                return

    def _check_idle(self) -> None:
        self._check_open()
        if state.running is not None:
            raise RuntimeError("This event loop is already running" if self.is_running() else
                               "Cannot run the event loop while another loop is running")

    def run_forever(self) -> None:
        self._check_idle()
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._note_generator, self._close_generator)
        state.running = self
        try:
            self._run_until_stopped()
        finally:
            state.running, self._stopping = None, False
            sys.set_asyncgen_hooks(*hooks)

    def run_until_complete(self, future: Any) -> Any:
        self._check_idle()
        future = ensure_future(future, loop=self)
        wanted = True

        def stop(_: Future) -> None:
            if wanted:
                self.stop()

        future.add_done_callback(stop)
        try:
            self.run_forever()
        finally:
            wanted = False
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return future.result()

    def stop(self) -> None:
        self._stopping = True

    def is_running(self) -> bool:
        return state.running is self

    def is_closed(self) -> bool:
        return self._closed

    def close(self) -> None:
        if self.is_running():
            raise RuntimeError("Cannot close a running event loop")
        self._closed = True
        for listener in self._listeners.values():
            listener.task.end()
        self._listeners.clear()
        self._ready.clear()
        self._timers.clear()
        if self._unseen:
            import gc
            gc.collect()

    def get_debug(self) -> bool:
        return self._debug

    def set_debug(self, enabled: bool) -> None:
        self._debug = enabled

    # ---- Asynchronous generators ----

    def _note_generator(self, generator: Any) -> None:
        count = len(self._generators)
        if count > 8 and count & (count - 1) == 0:
            self._generators = [weak for weak in self._generators if weak() is not None]
        self._generators.append(kiln._weak(generator))

    def _close_generator(self, generator: Any) -> None:
        if not self._closed:
            self._ready.append((self.create_task, generator.aclose()))

    async def shutdown_asyncgens(self) -> None:
        generators, self._generators = [weak() for weak in self._generators], []
        for generator in filter(None, generators):  # type: ignore[var-annotated]
            try:
                await generator.aclose()
            except Exception as error:
                self.call_exception_handler({
                    "message": "an error occurred during closing of asynchronous generator "
                               f"{generator!r}", "exception": error, "asyncgen": generator})

    # ---- Errors ----

    def get_exception_handler(self) -> Any:
        return self._handler

    def set_exception_handler(self, handler: Any) -> None:
        if handler is not None and not callable(handler):
            raise TypeError(f"A callable object or None is expected, got {handler!r}")
        self._handler = handler

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        print(context.get("message", "Unhandled exception in event loop"), file=sys.stderr)
        for key, value in context.items():
            if key not in ("message", "exception"):
                print(f"{key}: {value!r}", file=sys.stderr)
        error = context.get("exception")
        if error is not None:
            sys.__excepthook__(type(error), error, error.__traceback__)

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        try:
            if self._handler is not None:
                self._handler(self, context)
                return
        except Exception as error:
            context = {"message": "Unhandled error in exception handler", "exception": error,
                       "context": context}
        self.default_exception_handler(context)


AbstractEventLoop = EventLoop


def new_event_loop() -> EventLoop:
    loop = EventLoop()
    if kiln.dialect:
        state.current = loop
    return loop


def set_event_loop(loop: EventLoop | None) -> None:
    if loop is not None and not isinstance(loop, EventLoop):
        raise TypeError(f"loop must be an instance of AbstractEventLoop or None, not {loop!r}")
    state.current = loop


async def _wind_down(loop: EventLoop, tasks: list[Task], cause: object) -> None:
    for task in tasks:
        ended = Future(loop=loop)
        task.add_done_callback(ended.set_result)
        await ended
        if not task.cancelled() and task.exception() not in (None, cause):
            loop.call_exception_handler({
                "message": "unhandled exception during asyncio.run() shutdown",
                "exception": task.exception(), "task": task})
    await loop.shutdown_asyncgens()


def _cancel_all(loop: EventLoop, cause: object) -> None:
    """A task may have been handed the exception that ended the run, and stop the loop with it."""
    loop._winding_down = True
    left = list(loop._tasks)
    for task in left:
        task.cancel()
    last = Task(_wind_down(loop, left, cause), loop=loop)
    while not last.done():
        try:
            loop.run_until_complete(last)
        except BaseException as error:
            if error is not cause:
                raise


def run(main: Any, *, debug: bool | None = None) -> Any:
    if state.running is not None:
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    if kiln.dialect:  # There is one loop, whose tasks may be made before a run, and outlast it.
        return state.get_event_loop().run_until_complete(main)
    if not iscoroutine(main):
        raise ValueError(f"a coroutine was expected, got {main!r}")
    loop = state.current = EventLoop()
    loop.set_debug(bool(debug))
    task = None
    try:
        task = ensure_future(main, loop=loop)
        return loop.run_until_complete(task)
    finally:
        try:
            if task and task.done() or not isinstance(sys.exception(), MemoryError):
                _cancel_all(loop, sys.exception())
        finally:
            state.current = None
            loop.close()
