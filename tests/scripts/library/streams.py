# Not on a board: it needs sockets.
# Not on Windows: it needs sockets.
import asyncio


async def shout(reader, writer):
    async for line in reader:
        writer.write(line.upper())
        await writer.drain()
    writer.write(b"bye")
    writer.close()
    await writer.wait_closed()


async def talk(port, word):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.writelines([word, b"\n", word, b"; and more\n"])
    writer.write_eof()
    heard = [await reader.readline(), await reader.readuntil(b";"), await reader.readexactly(4)]
    try:
        await reader.readexactly(100)
    except asyncio.IncompleteReadError as error:
        heard += error.partial, reader.at_eof()
    writer.close()
    await writer.wait_closed()
    return heard


async def main():
    async with await asyncio.start_server(shout, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        print(await asyncio.gather(talk(port, b"one"), talk(port, b"two")))
    print(server.is_serving())


asyncio.run(main())
