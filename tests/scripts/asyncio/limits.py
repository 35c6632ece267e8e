"""Time limits and task groups."""

import asyncio


async def forever(name):
    try:
        await asyncio.sleep(999)
    finally:
        print(name, "tidied up")


async def fail(error):
    await asyncio.sleep(0)
    raise error


async def main():
    print(await asyncio.wait_for(asyncio.sleep(0, "in time"), 99))
    for limit in 0.001, 0:
        try:
            await asyncio.wait_for(forever("late"), limit)
        except TimeoutError as error:
            print(repr(error), type(error.__cause__).__name__)

    try:
        async with asyncio.timeout(99) as outer:
            try:
                async with asyncio.timeout(0.001) as inner:
                    await forever("inner")
            except asyncio.TimeoutError:
                print(inner.expired(), outer.expired())
            outer.reschedule(asyncio.get_running_loop().time())
            await forever("outer")
    except TimeoutError:
        print(outer.expired(), asyncio.current_task().cancelling())

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(asyncio.sleep(0, n)) for n in range(3)]
    print([task.result() for task in tasks])

    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(forever("sibling"))
            group.create_task(fail(KeyError("k")))
            group.create_task(fail(ValueError("v")))
            await forever("body")
    except* KeyError as keys:
        print(repr(keys))
    except* ValueError as values:
        print(values.exceptions)

    async def parent():
        async with asyncio.TaskGroup() as group:
            group.create_task(forever("child"))

    task = asyncio.create_task(parent())
    await asyncio.sleep(0.001)
    await asyncio.sleep(0.001)
    task.cancel()
    print(list(map(type, await asyncio.gather(task, return_exceptions=True))))


asyncio.run(main())
