"""Events, locks and queues."""

import asyncio


async def main():
    lock, event, log = asyncio.Lock(), asyncio.Event(), []

    async def take_turn(name):
        await event.wait()
        async with lock:
            log.append(name)
            await asyncio.sleep(0)
            log.append(name.upper())

    tasks = [asyncio.create_task(take_turn(name)) for name in "abcd"]
    await asyncio.sleep(0)
    event.set()
    await asyncio.sleep(0)
    print(lock.locked(), event.is_set(), tasks[1].cancel())
    await asyncio.wait(tasks)
    print(log, lock.locked())
    try:
        lock.release()
    except RuntimeError as error:
        print(error)

    queue = asyncio.Queue(2)

    async def consume():
        while True:
            print("got", await queue.get(), queue.qsize())
            queue.task_done()

    consumer = asyncio.create_task(consume())
    for n in range(5):
        await queue.put(n)
        print("put", n, queue.full())
    await queue.join()
    consumer.cancel()
    try:
        queue.get_nowait()
    except asyncio.QueueEmpty:
        print("empty")
    for kind in asyncio.LifoQueue, asyncio.PriorityQueue:
        queue = kind()
        for n in 2, 3, 1, 4:
            queue.put_nowait(n)
        print([await queue.get() for _ in range(4)])

    slots, condition, inside = asyncio.Semaphore(2), asyncio.Condition(), []

    async def visit(n):
        async with slots, condition:
            inside.append(n)
            await condition.wait_for(lambda: log is None)
            return n

    visits = asyncio.gather(*map(visit, range(4)))
    await asyncio.sleep(0)
    print(inside, slots.locked())
    async with condition:
        log = None
        condition.notify_all()
    print(await visits)


asyncio.run(main())
