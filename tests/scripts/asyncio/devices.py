# MicroPython's streams, over a UART and over an object that only has the stream protocol.
# Not on a board: it needs two UARTs that are wired to each other.
# Not on Windows: it needs select.
import asyncio
import select
import time

import kiln
import simulated
from machine import UART

simulated.use_virtual_time()
near, far = UART(0, 115200), UART(1, 115200)


class Slow:
    """Takes two bytes each millisecond, and gives back what it took."""

    def __init__(self):
        self.held, self.busy_until, self.closed = b"", 0, False

    def ioctl(self, request, events):
        return events & (bool(self.held) | 4 * (time.monotonic() >= self.busy_until))

    def write(self, data):
        if data == b"!":
            raise OSError("jammed")
        self.held, self.busy_until = self.held + data[:2], time.monotonic() + 0.0009
        return len(data[:2])

    def read(self, size):
        data, self.held = self.held[:size], self.held[size:]
        return data

    def close(self):
        self.closed = True


async def over_a_uart():
    writer, reader = asyncio.StreamWriter(near, {"name": "near"}), asyncio.StreamReader(far)
    kiln.after(3600, lambda: near.write(b"late\nleft"))
    print(await reader.readline(), round(time.monotonic()), far.read())
    await writer.awrite("one\r\ntwo;threefour")
    space = bytearray(3)
    print(await reader.readline(), await reader.readuntil(b";"), await reader.readexactly(5),
          await reader.readinto(space), space, await asyncio.StreamReader(far).read(10))
    await writer.awrite(b"0123456", 2, 3)
    try:
        await asyncio.wait_for(reader.readline(), 5)
    except TimeoutError:
        writer.write(b"\n")
    print(await reader.readline(), writer.get_extra_info("name"))
    reader.write(b"back\n")
    await reader.drain()
    print(await writer.readline())
    waiting = asyncio.create_task(writer.read(1))
    await asyncio.sleep(1)
    await writer.aclose()
    print(await waiting)
    kiln.after(1, far.deinit)
    try:
        await reader.read(1)
    except ValueError as error:
        print(error)


async def over_an_object():
    device = Slow()
    writer, reader = asyncio.StreamWriter(device, {}), asyncio.StreamReader(device)
    writer.write(b"sent with no drain\n")
    print(await reader.readline())
    writer.write(b"drained")
    await writer.drain()
    print(await reader.read(100))
    writer.write(b"before closing")
    await writer.aclose()
    print(device.held, device.closed)
    try:
        asyncio.StreamWriter(Slow(), {}).write(b"!")
    except OSError as error:
        print(error)


def timed(call, *args):
    began = time.monotonic()
    return call(*args), round(time.monotonic() - began, 2)


asyncio.run(over_a_uart())
asyncio.run(over_an_object())

far.init()
poller, slow = select.poll(), Slow()
poller.register(far, select.POLLIN)
print(timed(poller.poll, 0), timed(poller.poll, 3600_000))
kiln.after(60, lambda: near.write(b"x"))
print(timed(poller.poll), list(poller.ipoll(0, 1)) == [(far, select.POLLIN)], poller.poll(0))
poller.modify(far, select.POLLIN | select.POLLOUT)
print(poller.poll(0)[0][1], far.read())
poller.unregister(far)
poller.unregister(far)
kiln.after(0.05, lambda: slow.write(b"y"))
print(timed(lambda: select.select([far, slow], [], [], 1) == ([slow], [], [])))
print(select.select([far], [near], [near], 1) == ([], [near], []), kiln.tasks())
