"""A board's console, as the standard streams of a product that has no prompt."""

import os
import pty
import subprocess

from emulator import PATIENCE, Console, EmulatorCase
from support import KILN

BOARD = "mps2-an385"


class ConsoleTest(EmulatorCase):
    def test_the_streams_are_whole_and_their_buffers_exact(self):
        self.product({"main.py": r"""
            import io, select, sys
            poller = select.poll()
            poller.register(sys.stdin, select.POLLIN)
            print(poller.poll(0), isinstance(sys.stdout, io.TextIOBase), sys.stdin.name, "ready")
            print([stream is sys.stdin for stream, _ in poller.poll()], sys.stdin.buffer.read(6))
            print(repr(sys.stdin.readline()), repr(sys.stdin.read(2)), repr(input()))
            print(sys.stdout.buffer.write(b"<\1\n\2>"), "a\udcc3\udca9")
            wrapper = io.TextIOWrapper(sys.stdout.buffer, encoding="latin-1")
            print("[\xc3\xa9\n]", file=wrapper, end="end", flush=True)
            """})
        self.boot("app", BOARD)
        self.console.expect("[] True <stdin> ready\r\n")
        self.type("\0\3\r\n\4\x7fone\r\né€x\3y\r")
        self.console.expect(r"[True] b'\x00\x03\r\n\x04\x7f'")
        self.console.expect(r"'one\n' 'é€' 'x\x03y'")
        self.console.expect("<\1\n\2>5 aé\r\n[é\n]end")

    def test_ctrl_c_is_data_to_the_board_and_ends_the_run_from_a_terminal(self):
        self.product({"main.py": r"""
            import sys, time
            print("ready")
            while not sys.stdin.ioctl(3, 1):
                time.sleep(0.01)
            print(sys.stdin.buffer.read(2))
            while True:
                time.sleep(1)
            """})
        self.boot("app", BOARD)
        self.console.expect("ready")
        self.type("\3!")
        self.console.expect(r"b'\x03!'")

        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        run = subprocess.Popen(
            ["setsid", "--ctty", KILN, "run", "app", "--board", BOARD, "--build-dir", "build"],
            cwd=self.folder, stdin=terminal, stdout=terminal, stderr=terminal)
        os.close(terminal)
        self.addCleanup(run.kill)
        Console(keyboard).expect("ready")
        os.write(keyboard, b"\3")
        self.assertIsNotNone(run.wait(PATIENCE))
