# How a connection ends, and how it holds back whoever is too fast.
# Not on a board: it needs sockets.
# Not on Windows: it needs sockets.
import asyncio
import socket


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


async def drain_after_close(reader, writer, far_reader, far_writer):
    writer.close()
    writer.write(b"late")
    await writer.drain()


async def write_after_eof(reader, writer, far_reader, far_writer):
    writer.write_eof()
    writer.write_eof()
    far_writer.write(await far_reader.read() + b"still open")
    print(await reader.read(20))
    writer.write(b"late")


async def read_after_close(reader, writer, far_reader, far_writer):
    far_writer.write(b"ab")
    await reader.readexactly(1)
    writer.close()
    return await reader.read(), reader.at_eof()


async def close_ends_waits(reader, writer, far_reader, far_writer):
    waits = asyncio.gather(reader.read(1), writer.wait_closed())
    await asyncio.sleep(0.01)
    print(waits.done())
    writer.close()
    return await waits


async def end_is_seen_unasked(reader, writer, far_reader, far_writer):
    far_writer.close()
    await until(reader.at_eof)
    return writer.is_closing()


async def peer_has_gone(reader, writer, far_reader, far_writer):
    far_writer.close()
    await reader.read()
    writer.write(b"x")
    for step in writer.drain, writer.drain, writer.wait_closed, reader.read:
        try:
            await step()
        except OSError as error:
            print(type(error).__name__)
    return type(reader.exception()).__name__


async def reset_ends_a_drain(reader, writer, far_reader, far_writer):
    far_writer.transport.pause_reading()
    writer.transport.pause_reading()
    writer.write(bytes(1 << 19))
    asyncio.get_running_loop().call_soon(far_writer.transport.abort)
    try:
        await writer.drain()
    except ConnectionError:
        return writer.is_closing(), writer.transport.get_write_buffer_size()


async def two_readers(reader, writer, far_reader, far_writer):
    first = asyncio.create_task(reader.read(1))
    await asyncio.sleep(0)
    try:
        await reader.read(1)
    finally:
        first.cancel()


async def cancelling_loses_nothing(reader, writer, far_reader, far_writer):
    far_writer.write(b"ab")
    try:
        await asyncio.wait_for(reader.readline(), 0.01)
    except TimeoutError:
        far_writer.write(b"c\n")
    return await reader.readline()


async def line_is_too_long(reader, writer, far_reader, far_writer):
    far_writer.write(b"x" * 2000 + b"\nshort\n")
    try:
        await reader.readuntil()
    except asyncio.LimitOverrunError as error:
        print(error, error.consumed)
    try:
        await reader.readline()
    except ValueError:
        return await reader.readline()


async def slow_reader_holds_back(reader, writer, far_reader, far_writer):
    transport, data = writer.transport, bytes(range(256)) * 2048
    transport.set_write_buffer_limits(1000)
    writer.write(data)
    drained = asyncio.create_task(writer.drain())
    await until(lambda: not far_writer.transport.is_reading())
    print(drained.done(), transport.get_write_buffer_limits())
    writer.close()
    return await far_reader.read() == data, await drained


async def text_is_refused(reader, writer, far_reader, far_writer):
    writer.write("text")


async def main():
    for case in (drain_after_close, write_after_eof, read_after_close, close_ends_waits,
                 end_is_seen_unasked, peer_has_gone, reset_ends_a_drain, two_readers,
                 cancelling_loses_nothing, line_is_too_long, slow_reader_holds_back,
                 text_is_refused):
        ends = []
        for end in socket.socketpair():
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16384)
            ends += await asyncio.open_connection(sock=end, limit=1000)
        try:
            print(case.__name__, await case(*ends))
        except Exception as error:
            print(case.__name__, "raised", type(error).__name__)
        ends[1].close()
        ends[3].close()


asyncio.run(main())
