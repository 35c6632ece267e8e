"""Tasks, futures and cancellation. Only the order of things is printed, never a time."""

import asyncio


async def work(name, turns, fails=False):
    try:
        for turn in range(turns):
            print(name, turn)
            await asyncio.sleep(0)
    except asyncio.CancelledError as error:
        print(name, "cancelled", error.args)
        raise
    if fails:
        raise ValueError(name)
    return name.upper()


async def main():
    print(await asyncio.gather(work("a", 2), work("b", 1), asyncio.sleep(0.001, "slept")))
    print(await asyncio.gather(work("c", 1, True), work("d", 0), return_exceptions=True))
    try:
        await asyncio.gather(work("e", 1, True), work("f", 3))
    except ValueError as error:
        print("gather raised", error)

    task = asyncio.create_task(work("g", 9), name="long")
    await asyncio.sleep(0)
    print(task.get_name(), task.done(), task.cancel("enough"), task.cancelling())
    try:
        await task
    except asyncio.CancelledError:
        print(task.cancelled(), task.cancel())

    async def stubborn():
        try:
            await asyncio.sleep(99)
        except asyncio.CancelledError:
            return asyncio.current_task().uncancel()

    task = asyncio.ensure_future(stubborn())
    await asyncio.sleep(0)
    task.cancel()
    print(await task, task.cancelled(), len(asyncio.all_tasks()))

    loop = asyncio.get_running_loop()
    future = loop.create_future()
    future.add_done_callback(lambda done: print("callback", done.result()))
    loop.call_later(0.002, future.set_result, 5)
    loop.call_later(0.001, print, "never").cancel()
    loop.call_soon(print, "soon")
    for attempt in future.result, future.exception:
        try:
            attempt()
        except asyncio.InvalidStateError as error:
            print(error)
    print(await future, future)

    inner = asyncio.create_task(work("h", 3))
    outer = asyncio.shield(inner)
    outer.cancel()
    print(await inner, outer.cancelled())

    tasks = [asyncio.create_task(work(name, turns)) for name, turns in (("i", 4), ("j", 1))]
    done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    print([task.result() for task in done], len(pending))
    print([await each for each in asyncio.as_completed([asyncio.sleep(0.05, 1), tasks[0]])])
    asyncio.create_task(work("left behind", 10 ** 6))
    return "finished"


print(asyncio.run(main()))
for attempt in lambda: asyncio.run(5), asyncio.get_running_loop, asyncio.current_task:
    try:
        attempt()
    except (ValueError, RuntimeError) as error:
        print(error)
