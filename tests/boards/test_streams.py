"""A UART as a stream of asyncio and select, where there are no sockets."""

from emulator import EmulatorCase


class StreamTest(EmulatorCase):
    def test_a_uart_is_awaited_and_polled(self):
        self.product({"main.py": """
            import asyncio, select
            from machine import UART

            uart = UART(1, 115200)

            async def main():
                reader, writer = asyncio.StreamReader(uart), asyncio.StreamWriter(uart, {})
                try:
                    await asyncio.wait_for(reader.readline(), 0.05)
                except TimeoutError:
                    print("nothing yet")
                hearing = asyncio.gather(reader.readline(), asyncio.sleep(0.01))
                await writer.awrite("0123456789" * 10 + "\\nrest")
                line, _ = await hearing
                print(line == b"0123456789" * 10 + b"\\n", await reader.readexactly(4))

            asyncio.run(main())
            poller = select.poll()
            poller.register(uart, select.POLLIN)
            print(poller.poll(20), uart.write("x"), poller.poll() == [(uart, select.POLLIN)])
            print(select.select([uart], [], []) == ([uart], [], []), "done")
            """})
        self.call("mkfifo", "wire")
        self.boot("app", "mps2-an385", "-serial", "pipe:wire")
        self.assertEqual(self.console.expect("done").splitlines()[-4:],
                         ["nothing yet", "True b'rest'", "[] 1 True", "True "])

    def test_the_console_is_a_stream_too(self):
        self.product({"main.py": """
            import asyncio, select, sys

            async def main():
                reader = asyncio.StreamReader(sys.stdin)
                writer = asyncio.StreamWriter(sys.stdout, {})
                await writer.awrite("name? ")
                first = await reader.read(1)
                await writer.awrite(first.encode() * 2 + await reader.readline())

            asyncio.run(main())
            print(select.select([sys.stdin], [], [])[0] == [sys.stdin], sys.stdin.read(1), "done")
            """})
        self.boot("app", "mps2-an385")
        self.console.expect("name? ")
        self.type("éva\r!")
        self.assertEqual(self.console.expect("done"), "ééva\nTrue ! ")

    def test_a_server_is_refused(self):
        self.product({"main.py": "import asyncio\nasyncio.start_server"})
        self.assertIn("needs sockets",
                      self.kiln("build", "app", "--board", "mps2-an385", status=1).stderr)
