"""The board `linux`, on Debian's kernel in QEMU, whose machine has a GPIO chip of eight lines."""

import subprocess

from emulator import EmulatorCase
from support import ROOT

MACHINE = "qemu-system-arm -m 256 -nic none -display none -monitor none -no-reboot".split()
CHIP = "/pl061@9030000"
DATA = 0x090303FC

# The product is the first process, so it mounts the devices. It also gets a serial port, whose
# other end is a descriptor.
BOOT = """
    #define _GNU_SOURCE
    #include <fcntl.h>
    #include <stdlib.h>
    #include <sys/mount.h>
    #include <sys/stat.h>
    #include <unistd.h>
    #include <kiln/module.h>
    static void init(KilnVm *vm, void *state) {
        int *wire = state;
        if (mount("none", "/dev", "devtmpfs", 0, NULL) || mkdir("/dev/pts", 0755) ||
            mount("none", "/dev/pts", "devpts", 0, NULL) || (*wire = posix_openpt(O_RDWR)) < 0 ||
            unlockpt(*wire) || symlink(ptsname(*wire), "/dev/serial0"))
            kiln_raise(vm, &kiln_os_error, "cannot set up /dev");
    }
    static KilnValue wire(KilnVm *vm, void *state) { return kiln_int(vm, *(int *)state); }
    KILN_MODULE(boot, .state_size = sizeof(int), .init = init,
                .members = KILN_MEMBERS(KILN_PROPERTY("wire", wire, NULL)));
    """
MAIN = """
    import boot, time
    from machine import UART, Pin

    for attempt in lambda: Pin("NOWHERE"), lambda: Pin(20).value(), lambda: UART(1):
        try:
            attempt()
        except (ValueError, OSError) as error:
            print("refused:", error)

    uart, wire = UART(0, 115200, timeout=9000, timeout_char=9000), open(boot.wire, "r+b", 0)
    uart.write("ping")
    wire.write(wire.read(4) + b"-pong\\n")
    print(uart.readline())

    def follow(pin):
        print("edge", pin.irq().flags(), pin)
        pump(pin())

    pump, door = Pin("PUMP", Pin.OUT, value=0), Pin("BUTTON", Pin.IN)
    pump.irq(lambda pin: print("pump is on"), Pin.IRQ_RISING)
    door.irq(follow)
    Pin.board.LED.init(Pin.OUT, value=1)
    Pin(6, Pin.OUT, value=1)
    Pin("gpiochip0:7", Pin.OUT, value=1)
    print("ready", Pin("PUMP") is pump)
    time.sleep(600)
    """


class LinuxTest(EmulatorCase):
    def test_lines_by_name_edges_and_a_serial_port(self):
        self.product({"manifest.py": "native('boot.c')", "boot.c": BOOT, "main.py": MAIN})
        self.kiln("build", "app", "--board", "linux", "--target", "arm-linux-gnueabihf", "--static",
                  "-o", "init")
        with open(self.folder / "initrd", "wb") as archive:
            subprocess.run(["cpio", "--quiet", "-oHnewc"], input=b"init\n", stdout=archive,
                           cwd=self.folder, check=True)
        self.call(*MACHINE, "-M", "virt,dumpdtb=board.dtb")
        self.call("fdtput", "-ts", "board.dtb", CHIP, "gpio-line-names", "GPIO17", "GPIO27", "PUMP")
        device = self.device_path()
        self.start(*MACHINE, "-M", "virt", "-serial", "stdio", "-dtb", "board.dtb", "-initrd",
                   "initrd",
                   "-kernel", ROOT / "build/linux-armhf/vmlinuz", "-append", "quiet panic=-1")

        shown = self.console.expect("ready True")
        self.assertIn("refused: no pin 'NOWHERE'", shown)
        self.assertIn("refused: [Errno 19] No such device: 'GPIO20'", shown)
        self.assertIn("refused: UART(1) does not exist", shown)
        self.assertIn("b'ping-pong\\n'", shown)
        self.assertEqual(self.pins.read(DATA) & 0b11000101, 0b11000001)
        for level in 1, 0, 1:
            self.pins.drive(device, 1, level)
            self.console.expect(f"edge {2 - level} Pin(GPIO27)")
            self.pins.wait_for(DATA, 1 << 2, level)
        self.console.expect("pump is on")

    def device_path(self):
        listing = self.call(*MACHINE, "-M", "virt", "-S", "-monitor", "stdio", "-serial", "none",
                            input="info qom-tree\nquit\n").stdout
        line = next(line for line in listing.splitlines() if "(pl061)" in line)
        return "/machine/unattached" + line.split()[0]
