"""Event tasks: each signal is one run, and one run does not interrupt another."""

import sys
import time

import kiln

event = kiln.Event()
log = []


def handle():
    log.append("in")
    if len(log) == 1:
        event.signal()
        for _ in range(10):
            time.sleep(0)
    log.append("out")


event.signal()
print(event.pending, event.take(), event.take(), event.pending)
event.signal()
event.signal()
task = kiln.on(event, handle)
while len(log) < 6:
    pass
print(log, event.pending)
print(task, task.name, task.kind, task.period, task.live, task.runs, task.overruns)
print(kiln.tasks() == [task])

try:
    kiln.on(event, handle, name="second")
except RuntimeError as error:
    print(error)

task.end()
task.end()
event.signal()
time.sleep(0)
print(task, task.runs, event.pending, kiln.tasks())

once = kiln.on(event, lambda: print("once", kiln.tasks()), once=True)
event.signal()
time.sleep(0)
print(once.runs, event.pending)

# Events take turns, and a task may end another that is about to run.
first, second, third = kiln.Event(), kiln.Event(), kiln.Event()
order = []


def signal_all():
    for each in first, first, first, second, second, third:
        each.signal()


def on_first():
    order.append(1)
    if len(order) > 1:
        ending.end()


kiln.on(first, on_first)
ending = kiln.on(second, lambda: order.append(2))
kiln.on(third, lambda: order.append(3))
kiln.after(0, signal_all)
while order.count(1) < 3:
    kiln.wait()
print(order)

# A task that never lets up still leaves the program its turn.
restless = kiln.Event()
busy = kiln.on(restless, restless.signal)
restless.signal()
print(sum(n for n in range(50)), busy.runs > 10)
busy.end()


class Log:
    def write(self, text):
        lines = text.splitlines()
        print(lines[0], lines[1], lines[-1], sep="\n")


sys.stderr = Log()
failing = kiln.Event()
task = kiln.on(failing, lambda: 1 // 0, name="divider")
failing.signal()
failing.signal()
time.sleep(0)
print(task.runs, task.live)

for task in kiln.tasks():
    task.end()  # A board would go on listening.
kiln.after(0, lambda: print("a task that is due runs after the program's last line"))
