"""The time from an event to its Python callback, and the jitter of a real-time task of 1 ms."""

import gc
import time

import kiln
import probe

SAMPLES = 2000


def report(title, spans):
    spans.sort()
    cells = [spans[int(share * (len(spans) - 1))] / 1000 for share in (0.5, 0.99, 1)]
    print(f"{title:44}" + "".join(f"{cell:10.1f}" for cell in cells))


def idle():
    time.sleep(0.01)


def compute():
    return sum(n * n for n in range(1000))


def latency(title, meanwhile):
    spans = []
    kiln.on(probe.start_signals(), lambda: spans.append(probe.since_signal()))
    while len(spans) < SAMPLES:
        meanwhile()
    for task in kiln.tasks():
        task.end()
    report(title, spans[1:])


def jitter(title, meanwhile):
    task = probe.start_ticks()
    while task.runs < SAMPLES:
        meanwhile()
    task.end()
    ticks = probe.ticks()
    report(title, [abs(later - earlier - 1000000) for earlier, later in zip(ticks, ticks[1:])])


print(f"{'Microseconds':44}{'median':>10}{'99%':>10}{'worst':>10}")
latency("Event to callback, idle", idle)
latency("Event to callback, while Python computes", compute)
jitter("Real-time jitter, idle", idle)
live = [[str(n)] for n in range(100000)]
jitter("Real-time jitter, while the collector runs", gc.collect)
