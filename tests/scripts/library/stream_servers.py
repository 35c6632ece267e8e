# Nothing but close() stops a server.
# Not on a board: it needs sockets.
# Not on Windows: it needs sockets.
import asyncio
import errno
import socket

reports = []


def greet(reader, writer):
    writer.write(b"hello")
    writer.close()


async def visit(connecting):
    reader, writer = await connecting
    try:
        return await reader.read()
    finally:
        writer.close()


async def until_reported():
    while not reports:
        await asyncio.sleep(0.001)
    return reports.pop()


async def callbacks_that_raise():
    async def fail_later(reader, writer):
        writer.close()
        raise KeyError("later")

    def fail(reader, writer):
        writer.close()
        raise KeyError("at once")

    callbacks = [greet, fail_later, fail]
    server = await asyncio.start_server(lambda *ends: callbacks.pop()(*ends), "127.0.0.1", 0)
    print(len(asyncio.all_tasks()))
    address = server.sockets[0].getsockname()
    for _ in range(2):
        print(await visit(asyncio.open_connection(*address)), repr(await until_reported()))
    print(await visit(asyncio.open_connection(*address)))
    try:
        await asyncio.start_server(greet, *address)
    except OSError as error:
        print(error.errno == errno.EADDRINUSE)
    server.close()
    await server.wait_closed()
    try:
        await asyncio.open_connection(*address)
    except ConnectionRefusedError:
        print("refused", server.sockets)


class Unlucky(socket.socket):
    errors = [errno.EMFILE, errno.ECONNABORTED]

    def accept(self):
        if self.errors:
            raise OSError(self.errors.pop(), "no luck")
        return super().accept()


async def accepting_fails():
    listener = Unlucky()
    listener.bind(("127.0.0.1", 0))
    async with await asyncio.start_server(greet, sock=listener):
        print(await visit(asyncio.open_connection(*listener.getsockname())))
    print({error.errno for error in reports} == {errno.EMFILE})


async def at_a_path():
    for _ in range(2):
        server = await asyncio.start_unix_server(greet, "door", start_serving=False)
        print(server.is_serving())
        serving = asyncio.create_task(server.serve_forever())
        await asyncio.sleep(0)
        print(await visit(asyncio.open_unix_connection("door")))
        server.close()
        await asyncio.wait([serving])
        print(serving.cancelled(), server.is_serving())


async def main():
    asyncio.get_running_loop().set_exception_handler(
        lambda loop, context: reports.append(context["exception"]))
    await callbacks_that_raise()
    await accepting_fails()
    await at_a_path()


asyncio.run(main())
