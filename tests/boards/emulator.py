"""A product running in QEMU: its console, and its pins from outside, through qtest."""

import os
import select
import socket
import subprocess
import time

from support import KILN, Case

PATIENCE = int(os.environ.get("TEST_PATIENCE", 90))  # seconds


class Console:
    """Reads from a descriptor until something has come."""

    def __init__(self, descriptor):
        self.descriptor = descriptor
        self.unread = b""

    def expect(self, ending):
        """Returns what came before it."""
        deadline = time.monotonic() + PATIENCE
        while ending.encode() not in self.unread:
            left = deadline - time.monotonic()
            ready = left > 0 and select.select([self.descriptor], [], [], left)[0]
            data = os.read(self.descriptor, 4096) if ready else b""
            assert data, f"{ending!r} never came after {self.unread[-500:]!r}"
            self.unread += data
        before, _, self.unread = self.unread.partition(ending.encode())
        return before.decode(errors="replace").replace("\r", "")


class Pins:
    def __init__(self, connection):
        self.stream = connection.makefile("rw")

    def ask(self, command):
        self.stream.write(command + "\n")
        self.stream.flush()
        words = self.stream.readline().split()
        assert words[0] == "OK", words
        return words[1:]

    def drive(self, device, line, level):
        self.ask(f"set_irq_in {device} unnamed-gpio-in {line} {level}")

    def read(self, address):
        return int(self.ask(f"readl {address}")[0], 16)

    def wait_for(self, address, mask, level):
        deadline = time.monotonic() + PATIENCE
        while bool(self.read(address) & mask) != level:
            assert time.monotonic() < deadline, f"{address:#x} & {mask:#x} never became {level}"


class EmulatorCase(Case):
    def start(self, *command):
        """Runs a command that ends in QEMU's arguments, and connects to the emulator."""
        path = str(self.folder / "qtest")
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(path)
            server.listen()
            server.settimeout(1)
            self.process = subprocess.Popen(
                [*map(str, command), "-accel", "tcg", "-qtest", f"unix:{path}", "-qtest-log",
                 "none"],
                cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT, bufsize=0)
            self.addCleanup(self.process.communicate)
            self.addCleanup(self.process.kill)
            self.console = Console(self.process.stdout.fileno())
            connection = self.accept(server)
        os.unlink(path)
        self.addCleanup(connection.close)
        self.pins = Pins(connection)

    def accept(self, server):
        while True:
            try:
                return server.accept()[0]
            except TimeoutError:
                if self.process.poll() is not None:
                    self.fail(self.process.stdout.read().decode())

    def boot(self, product, board, *options):
        self.start(KILN, "run", product, "--board", board, "--build-dir", self.folder / "build",
                   "--", *options)

    def type(self, text):
        self.process.stdin.write(text.encode())

    def run_on(self, board, files, status=0):
        """Returns what the console showed."""
        self.product(files)
        return self.kiln("run", "app", "--board", board, status=status).stdout
