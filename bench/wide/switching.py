"""asyncio: tasks that take turns, share a lock and wake one another."""

import asyncio


async def worker(lock, totals, number):
    for turn in range(500):
        async with lock:
            totals[number % 4] += turn
        await asyncio.sleep(0)


async def player(mine, yours):
    for _ in range(4000):
        await mine.wait()
        mine.clear()
        yours.set()


async def main():
    lock, totals, ping, pong = asyncio.Lock(), [0] * 4, asyncio.Event(), asyncio.Event()
    ping.set()
    await asyncio.gather(player(ping, pong), player(pong, ping),
                         *[worker(lock, totals, number) for number in range(60)])
    print(totals)


asyncio.run(main())
