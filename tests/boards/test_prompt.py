"""The prompt on the lm3s6965evb, through a serial port, as people and tools use it."""

import re
import struct
import time

import serial
from emulator import PATIENCE, EmulatorCase
from support import ROOT

RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n>"
SCRIPT = ("total = 0\n" + "".join(f"total += len('line {n:4}') * {n:4}\n" for n in range(130))
          + "print(total)\n").encode()


class PromptTest(EmulatorCase):
    def setUp(self):
        super().setUp()
        # tests/runner/firmware.py builds the same image in the same place.
        work = ROOT / "build/test/firmware/prompt"
        self.kiln("build", ROOT / "tests/boards/products/prompt", "--board", "lm3s6965evb",
                  "--build-dir", work, "-o", "prompt.elf")
        self.start(
            *"qemu-system-arm -M lm3s6965evb -display none -serial pty -kernel prompt.elf".split())
        path = re.search(r"/dev/pts/\d+", self.console.expect("(label"))[0]
        self.port = serial.Serial(path, 115200, timeout=0.2)
        self.addCleanup(self.port.close)
        # QEMU notices within a second that the port has been opened.
        for _ in range(5 * PATIENCE):
            self.port.write(b"\r")
            if self.port.read_until(b">>> ").endswith(b">>> "):
                break
        while self.port.read(100):
            pass
        self.port.timeout = PATIENCE

    def expect(self, ending):
        data = self.port.read_until(ending)
        self.assertTrue(data.endswith(ending), data)
        return data.removesuffix(ending)

    def enter(self, line):
        self.port.write(line.encode() + b"\r")
        return self.expect(b"\n>>> ").decode().replace("\r", "").partition("\n")[2]

    def go_raw(self):
        self.port.write(b"\r\x03\x01")
        self.expect(RAW_BANNER)

    def results(self):
        return self.expect(b"\x04"), self.expect(b"\x04>")

    def run_raw(self, source):
        for start in range(0, len(source), 256):
            self.port.write(source[start:start + 256])
            time.sleep(0.01)
        self.port.write(b"\x04")
        self.assertEqual(self.port.read(2), b"OK")
        return self.results()

    def run_pasted(self, source):
        self.port.write(b"\x05A\x01")
        self.assertEqual(self.port.read(2), b"R\x01")
        window = allowed = struct.unpack("<H", self.port.read(2))[0]
        while source:
            if not allowed:
                self.assertEqual(self.port.read(1), b"\x01")
                allowed = window
            piece, source = source[:allowed], source[allowed:]
            allowed -= self.port.write(piece)
        self.port.write(b"\x04")
        self.expect(b"\x04")
        return self.results()

    def test_a_script_of_4_kb_runs_in_both_raw_modes(self):
        self.assertGreater(len(SCRIPT), 4096)
        self.go_raw()
        for run in self.run_raw, self.run_pasted:
            self.assertEqual(run(SCRIPT), (b"75465\r\n", b""))
            self.assertIn(b"ZeroDivisionError: division by zero", run(b"1 / 0")[1])

    def test_100_soft_reboots_leave_the_heap_as_it_was(self):
        self.go_raw()
        free = set()
        for _ in range(100):
            self.port.write(b"\x04")
            self.assertNotIn(b"main.py", self.expect(b"soft reboot\r\n" + RAW_BANNER))
            free.add(self.run_pasted(b"import gc; gc.collect(); print(gc.mem_free())"))
            self.run_pasted(b"from machine import *\nPin('BUTTON').irq(id)\n"
                            b"Timer(period=1, callback=id)\nkept = [[n] for n in range(99)]")
        self.assertEqual(len(free), 1, free)
        self.assertGreater(int(free.pop()[0]), 45000)

    def test_it_survives_recursion_and_a_full_heap(self):
        self.enter("deep = lambda: deep() + 1")
        self.assertIn("RecursionError", self.enter("deep()"))
        self.enter("deep = lambda: sorted([1], key=lambda n: deep())")
        self.assertIn("RecursionError", self.enter("deep()"))
        self.enter("chain = None")
        self.assertIn("MemoryError", self.enter("while True: chain = [chain]\r"))
        self.enter("del chain")
        self.assertEqual(self.enter("len([0] * 2000)"), "2000")

    def test_control_c_stops_a_callback_that_began_at_an_idle_prompt(self):
        self.enter("def hang(_):\r\tprint('hang' + 'ing')\r\twhile True:\r\t\tpass\r")
        self.port.write(b"import machine; machine.Timer(mode=0, period=900, hard=True, "
                        b"callback=hang)\r")
        self.expect(b"hanging")
        self.port.write(b"junk" * 100 + b"\x03")
        self.assertIn(b"KeyboardInterrupt", self.expect(b"\n>>> "))
        self.assertEqual(self.enter("6 * 7"), "42")

    def test_control_keys_and_tasks_at_the_prompt(self):
        self.port.write(b"while print('looping') or 1: pass\r\r")
        self.expect(b"looping\r\nlooping")
        self.port.write(b"\x03")
        self.assertIn(b"KeyboardInterrupt", self.expect(b"\n>>> "))
        self.port.write(b"import machine; t = machine.Timer(mode=0, period=50, callback=print)\r")
        self.expect(b"Timer(-1)")
        self.port.write(b"\x04")
        self.expect(b"soft reboot\r\nmain.py has run")
