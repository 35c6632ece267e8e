# The loop's watching of descriptors, where CPython has nothing to compare with.
# Not on a board: it needs sockets.
# Not on Windows: it needs sockets.
import asyncio
import socket

import kiln
import simulated


async def attempt(work):
    try:
        return await work
    except OSError as error:
        return error.errno


async def number_is_reused():
    near, far = socket.socketpair()
    reader, _ = await asyncio.open_connection(sock=near)
    number, copy = near.fileno(), near.dup()
    near.close()
    far.send(b"for the old socket")
    new_near, new_far = socket.socketpair()
    new_reader, new_writer = await asyncio.open_connection(sock=new_near)
    new_far.send(b"for the new one")
    print(new_near.fileno() == number, await new_reader.read(99), await attempt(reader.read(1)))
    new_writer.close()
    print(copy.recv(99))


async def files_are_devices():
    with open("lines", "wb") as file:
        await asyncio.StreamWriter(file, {}).awrite("één\ntwo\n")
    with open("lines", "rb") as file:
        print([line async for line in asyncio.StreamReader(file)])
    with open("lines", encoding="utf-8") as file:
        print(ascii(await asyncio.StreamReader(file).read(1)))
    near, far = socket.socketpair()
    data = bytes(range(256)) * 64
    near.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    reading = asyncio.create_task(asyncio.StreamReader(far).readexactly(len(data)))
    await asyncio.sleep(0.001)
    await asyncio.StreamWriter(near, {}).awrite(data)
    print(await reading == data)


async def tasks_and_time_go_on():
    near, far = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=near)
    flag = asyncio.ThreadSafeFlag()
    for _ in range(20):
        kiln.after(0, flag.set)
        await flag.wait()
    simulated.use_virtual_time()
    await asyncio.sleep(0.02)
    print(round(asyncio.get_running_loop().time(), 2), far.fileno() > 0)
    writer.close()


for case in number_is_reused, files_are_devices, tasks_and_time_go_on:
    asyncio.run(case())
