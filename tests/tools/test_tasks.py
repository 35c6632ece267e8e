"""The life of a product that has tasks, and recordings of the simulated board."""

import os
import signal
import subprocess
import textwrap
import time

from support import KILN, Case

WAITS = "import atexit, kiln\natexit.register(print, 'stopped')\nkiln.every(3600, print)\n" \
        "print('ready', flush=True)"
PRELUDE = """
import atexit, contextlib, gc, kiln, time
atexit.register(print, 'stopped')
def wait(seconds=999):
    print('ready', flush=True)
    time.sleep(seconds)
def clean():
    for _ in range(2):
        try:
            time.sleep(0.01)
            1 / 0
        except:
            pass
    print('cleaned')
@contextlib.contextmanager
def managed():
    try:
        yield
    finally:
        clean()
"""


class LifeTest(Case):
    def start(self, source):
        process = subprocess.Popen(
            [KILN, "-c", source], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def test_a_signal_shuts_it_down_in_order(self):
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start(WAITS)
            process.send_signal(number)
            self.assertEqual(process.stdout.readline(), "stopped\n")
            self.assertEqual(process.wait(), -number)

    def terminate(self, source, output, status=-signal.SIGTERM):
        process = self.start(PRELUDE + textwrap.dedent(source))
        process.terminate()
        self.assertEqual(process.communicate(timeout=60), (output + "\nstopped\n", ""))
        self.assertEqual(process.returncode, status)

    def test_no_careless_handler_swallows_sigterm(self):
        for body in [
            "try: wait()\nexcept: pass",
            "try: wait()\nexcept: continue",
            "try: wait()\nexcept: break",
            "try: wait()\nexcept (OSError, BaseException) as error: time.sleep(0.01)",
            "try: wait()\nexcept* BaseException: pass",
            "try: wait()\nfinally: continue",
            "def step():\n try: wait()\n except: return 1\nstep()",
            "with contextlib.suppress(BaseException): wait()",
            "try:\n try: wait()\n finally: 1 / 0\nexcept Exception: pass",
            "def tick():\n try: wait()\n except: pass\nkiln.after(0, tick); time.sleep(999)",
            "class D:\n def __del__(self): wait(0.3)\nD(); gc.collect(); time.sleep(999)",
        ]:
            with self.subTest(body):
                self.terminate("with managed():\n while True:\n" + textwrap.indent(body, "  "),
                               "cleaned")

    def test_sigterm_can_be_caught_by_name(self):
        self.terminate("try: wait()\nexcept SystemExit: pass\nclean()", "cleaned", status=0)

    def test_no_careless_coroutine_swallows_sigterm(self):
        for pause in "await asyncio.sleep(999)", "time.sleep(999)":
            with self.subTest(pause):
                self.terminate(f"""
                    import asyncio
                    async def step():
                        try:
                            print('ready', flush=True)
                            {pause}
                        except:
                            await asyncio.sleep(0.01)
                    async def careless():
                        try:
                            while True:
                                await step()
                        finally:
                            child = asyncio.create_task(asyncio.sleep(999))
                            child.cancel()
                            try:
                                await child
                            except:
                                pass
                            await asyncio.wait_for(asyncio.sleep(0.01), 999)
                            clean()
                    async def main():
                        task = asyncio.create_task(careless())
                        try:
                            await asyncio.sleep(999)
                        except asyncio.CancelledError:
                            pass
                        await asyncio.wait([task])
                        print('main')
                    asyncio.run(main())
                    """, "cleaned\nmain")

    def test_sigterm_finds_a_busy_event_loop_anywhere(self):
        for _ in range(20):
            process = self.start(textwrap.dedent("""
                import asyncio
                async def work():
                    try:
                        while True:
                            try:
                                await asyncio.gather(*[asyncio.sleep(0) for _ in range(2)])
                                await asyncio.wait_for(asyncio.sleep(0), 999)
                            except:
                                pass
                    finally:
                        print('cleaned')
                async def main():
                    workers = asyncio.gather(work(), work(), work())
                    await asyncio.sleep(0.001)
                    print('ready', flush=True)
                    await workers
                asyncio.run(main())
                """))
            process.terminate()
            self.assertEqual(process.communicate(timeout=60)[0], "cleaned\n" * 3)
            self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_an_idle_product_does_not_even_wake(self):
        for source in WAITS, WAITS + "\nimport asyncio\nasyncio.run(asyncio.sleep(999))":
            folder = f"/proc/{self.start(source).pid}/task"

            def activity():
                files = [f"{folder}/{thread}/status" for thread in os.listdir(folder)]
                return self.call("grep", "-E", "^State|ctxt_switches", *files).stdout

            readings = [activity()]
            while len(readings) < 100 and len(set(readings[-4:])) + (len(readings) < 4) > 1:
                time.sleep(0.1)
                readings.append(activity())
            self.assertEqual(len(set(readings[-4:])), 1)
            self.assertNotIn("running", readings[-1])


class RecordingTest(Case):
    def decode(self, program, decoder, rows):
        self.write({"record.py": "import simulated, time\nfrom machine import *\n"
                                 "simulated.use_virtual_time()\n"})
        self.write({"main.py": program})
        self.kiln("main.py")
        recorded = (self.folder / "pins.vcd").read_bytes()
        self.kiln("main.py")
        self.assertEqual((self.folder / "pins.vcd").read_bytes(), recorded)
        lines = self.call("sigrok-cli", "-i", "pins.vcd", "-P", decoder, "-A", rows).stdout
        return [line.partition(": ")[2] for line in lines.splitlines()]

    def test_sigrok_decodes_bytes_that_python_bit_banged(self):
        decoded = self.decode("""
            from record import *
            line = Pin("D3", Pin.OUT, value=1)
            simulated.record("pins.vcd")
            for byte in b"Kiln\\x00\\xff":
                for bit in [1, 0] + [byte >> n & 1 for n in range(8)] + [1]:
                    line(bit)
                    time.sleep_us(104)
            """, "uart:rx=D3:baudrate=9600", "uart=rx-data")
        self.assertEqual(bytes.fromhex("".join(decoded)), b"Kiln\x00\xff")

    def test_sigrok_decodes_spi(self):
        for polarity, phase in (0, 0), (0, 1), (1, 0), (1, 1):
            decoded = self.decode(f"""
                from record import *
                bus = SoftSPI(polarity={polarity}, phase={phase}, sck=Pin(0), mosi=Pin(1))
                simulated.record("pins.vcd", "D0", "D1")
                bus.write(b"\\x81SPI")
                time.sleep_us(10)
                """, f"spi:clk=D0:mosi=D1:cpol={polarity}:cpha={phase}", "spi=mosi-data")
            self.assertEqual(bytes.fromhex("".join(decoded)), b"\x81SPI")

    def test_sigrok_decodes_i2c(self):
        decoded = self.decode("""
            from record import *
            bus = SoftI2C(Pin(0), Pin(1))
            simulated.record("pins.vcd", Pin(0), Pin(1))
            bus.start()
            bus.write(b"\\xa0")
            bus.write(b"\\x5a")
            bus.stop()
            simulated.stop_recording()
            """, "i2c:scl=P0:sda=P1", "i2c=start:address-write:data-write:nack:stop")
        self.assertEqual(decoded, ["Start", "Write", "Address write: 50", "NACK", "Data write: 5A",
                                   "NACK", "Stop"])
