"""Tasks that wake one another in each of the usual ways. tests/faults has each allocation fail."""

import asyncio


async def produce(queue, started):
    await started.wait()
    for number in range(3):
        await queue.put(number)
        await asyncio.sleep(0)


async def consume(queue, lock):
    total = 0
    for _ in range(3):
        async with lock:
            total += await queue.get()
    return total


async def main():
    queue, lock, started = asyncio.Queue(1), asyncio.Lock(), asyncio.Event()
    tasks = [asyncio.create_task(each) for each in (produce(queue, started), consume(queue, lock))]
    await asyncio.sleep(0.001)
    started.set()
    print(await asyncio.gather(*tasks))


asyncio.run(main())
