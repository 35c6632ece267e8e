"""Prints what a round trip through asyncio's streams costs beside ever more idle connections."""

import asyncio
import sys
import time

TRIPS = 5000


async def echo(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while line := await reader.readline():
        writer.write(line)
        await writer.drain()
    writer.close()


async def round_trip(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> float:
    """CPU seconds."""
    began = time.process_time()
    for _ in range(TRIPS):
        writer.write(b"ping\n")
        await writer.drain()
        await reader.readline()
    return (time.process_time() - began) / TRIPS


async def main() -> None:
    server = await asyncio.start_server(echo, "127.0.0.1", 0)
    address = server.sockets[0].getsockname()
    busy = await asyncio.open_connection(*address)
    idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
    for count in 0, 200, 2000:
        while len(idle) < count:
            idle.append(await asyncio.open_connection(*address))
        seconds = min([await round_trip(*busy) for _ in range(3)])
        print(f"{sys.implementation.name:8} beside {count:5,} idle: {seconds * 1e6:5.0f} us")
    for _, writer in [busy, *idle]:
        writer.close()
    server.close()


asyncio.run(main())
