"""The loop as an object, its exception handler, and what it does for generators."""

import asyncio
import gc


def handler(loop, context):
    print("handled", repr(context["exception"]), "never retrieved" in context["message"])


async def fail():
    raise OSError("unseen")


async def numbers():
    try:
        yield 1
        yield 2
    finally:
        await asyncio.sleep(0)
        print("generator closed")


async def nested():
    try:
        loop.run_forever()
    except RuntimeError as error:
        print(error, loop.is_running(), asyncio.get_event_loop() is loop)


loop = asyncio.new_event_loop()
asyncio.set_event_loop(loop)
loop.set_exception_handler(handler)
loop.call_soon(lambda: 1 / 0)
loop.call_soon(loop.stop)
loop.call_soon(print, "same turn")
loop.run_forever()
loop.run_until_complete(nested())
loop.create_task(fail())
loop.run_until_complete(asyncio.sleep(0))
gc.collect()
print(loop.get_exception_handler() is handler, loop.is_running(), loop.is_closed())
loop.close()
try:
    loop.call_soon(print)
except RuntimeError as error:
    print(error)


async def main():
    global kept
    kept = numbers()
    print(await anext(kept), [n async for n in numbers()])


asyncio.run(main())


async def leave():
    raise SystemExit(3)


asyncio.run(leave())
