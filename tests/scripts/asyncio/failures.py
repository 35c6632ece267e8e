# A failure that nobody can ask for any more is reported without waiting for a collection.
import asyncio

reports = []


def note(loop, context):
    reports.append((context["message"].split()[0], context["exception"].args[0]))


async def show(title):
    for _ in range(3):
        await asyncio.sleep(0.01)
    print(title, sorted(reports))
    reports.clear()


async def fail(text):
    await asyncio.sleep(0)
    raise OSError(text)


async def unheld():
    asyncio.create_task(fail("unheld"))
    asyncio.get_running_loop().create_future().set_exception(OSError("future"))


async def dropped_from_a_set():
    tasks = {asyncio.create_task(fail("in a set"))}
    next(iter(tasks)).add_done_callback(tasks.discard)


async def awaited_later():
    task = asyncio.create_task(fail("awaited"))
    await show("held:")
    try:
        await task
    except OSError as error:
        print("raised", error)


async def dropped_later():
    task = asyncio.create_task(fail("dropped"))
    await show("held:")
    print(task.done())


async def only_waited_for():
    await asyncio.wait([asyncio.create_task(fail("waited for"))])


async def gathered():
    try:
        await asyncio.gather(fail("first"), fail("second"))
    except OSError as error:
        print("raised", error)


async def gathered_by_nobody():
    asyncio.gather(fail("first"), fail("second"))


async def shielded():
    asyncio.shield(fail("shielded")).cancel()


async def loop_never_sleeps():
    asyncio.create_task(fail("busy"))
    while not reports:
        await asyncio.sleep(0)


async def handler_ends_a_wait():
    loop, heard = asyncio.get_running_loop(), asyncio.Event()
    loop.set_exception_handler(lambda loop, context: heard.set())
    asyncio.create_task(fail("heard"))
    await heard.wait()
    loop.set_exception_handler(note)


async def main():
    asyncio.get_running_loop().set_exception_handler(note)
    for case in (unheld, dropped_from_a_set, awaited_later, dropped_later, only_waited_for,
                 gathered, gathered_by_nobody, shielded, loop_never_sleeps, handler_ends_a_wait):
        await case()
        for _ in range(100 * (case not in (awaited_later, gathered, handler_ends_a_wait))):
            if not reports:
                await asyncio.sleep(0.01)  # A large heap is collected in steps.
        await show(case.__name__)
    last = asyncio.create_task(fail("at the end"))
    await asyncio.wait([last])


asyncio.run(main())
print(reports)


async def fail_after_a_sleep():
    await asyncio.sleep(0.001)
    raise OSError("the only task")


loop = asyncio.new_event_loop()
loop.set_exception_handler(lambda loop, context: (print(sorted(context)), loop.stop()))
loop.create_task(fail_after_a_sleep())
loop.run_forever()
loop.call_soon(int, "a callback")
loop.run_forever()
loop.close()
