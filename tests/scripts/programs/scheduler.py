"""Cooperative tasks as generators, with channels, timers and cancellation, in simulated time."""


class Cancelled(BaseException):
    pass


class Loop:
    def __init__(self):
        self.now, self.serial, self.queue = 0, 0, []

    def wake(self, task, delay=0, value=None):
        self.serial += 1
        self.queue.append((self.now + delay, self.serial, task, value))

    def run(self):
        while self.queue:
            self.queue.sort(reverse=True)
            when, _, task, value = self.queue.pop()
            if not task.done:
                self.now = when
                task.step(value)


loop = Loop()


def log(*words):
    print("%5.1f" % loop.now, *words)


class Task:
    def __init__(self, body):
        self.body, self.done, self.result, self.waiters = body, False, None, []
        loop.wake(self)

    def step(self, value):
        resume = self.body.throw if isinstance(value, BaseException) else self.body.send
        try:
            resume(value)(self)
            return
        except StopIteration as end:
            self.result = end.value
        except (Exception, Cancelled) as error:
            self.result = error
        self.done = True
        for waiter in self.waiters:
            loop.wake(waiter, value=self.result)

    def __iter__(self):
        return self.result if self.done else (yield self.waiters.append)


def sleep(delay):
    yield lambda task: loop.wake(task, delay)


class Channel:
    def __init__(self):
        self.items, self.readers = [], []

    def put(self, item):
        if self.readers:
            loop.wake(self.readers.pop(0), value=item)
        else:
            self.items.append(item)

    def get(self):
        return self.items.pop(0) if self.items else (yield self.readers.append)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        log("closing after", kind and kind.__name__)
        self.put(None)


def sensor(channel):
    with channel:
        for reading in range(20, 1000, 3):
            yield from sleep(1.5)
            channel.put(reading)


def averager(channel):
    seen = []
    while (reading := (yield from channel.get())) is not None:
        seen += [reading]
        log(f"read {reading}, mean {sum(seen) / len(seen):.2f}")
    return seen


def faulty():
    yield from sleep(2)
    return {}["setting"]


def main():
    channel = Channel()
    source, sink = Task(sensor(channel)), Task(averager(channel))
    try:
        yield from Task(faulty())
    except KeyError as error:
        log("a task failed:", repr(error))
    yield from sleep(5)
    loop.wake(source, value=Cancelled())
    log("readings", (yield from sink))
    return repr((yield from source))


task = Task(main())
loop.run()
log(task.result)
