"""What the drivers write to the chips, in order, by QEMU's trace.

QEMU forgives much that a chip does not. The addresses and bits here are from the chips' manuals.
"""

import re

from emulator import EmulatorCase

TRACE = "-trace", "memory_region_ops_write", "-D", "trace"


class RegisterCase(EmulatorCase):
    def trace(self, board, main, *options):
        """Returns what the console showed, and keeps each write as an address and a value."""
        self.product({"main.py": main})
        shown = self.kiln("run", "app", "--board", board, "--", *TRACE, *options).stdout
        self.writes = [(int(address, 16), int(value, 16)) for address, value in re.findall(
            r"addr (\w+) value (\w+)", (self.folder / "trace").read_text())]
        return shown

    def values(self, address):
        return [value for place, value in self.writes if place == address]

    def first(self, address, mask, bits):
        """When the register was first given these bits."""
        return [place == address and value & mask == bits
                for place, value in self.writes].index(True)


class StellarisTest(RegisterCase):
    PORT_B, PORT_D, UART_1 = 0x40005000, 0x40007000, 0x4000D000
    DIR, AFSEL, PUR, DEN = 0x400, 0x420, 0x510, 0x51C

    def driven_levels(self, bit):
        """What a pad of port B drove, on a port that ignores what is written to an input."""
        levels, data, state = [], 0, {self.DIR: 0, self.DEN: 0}
        for address, value in self.writes:
            offset = address - self.PORT_B
            if offset in state:
                state[offset] = value & bit
            elif 0 <= offset < self.DIR and offset >> 2 & bit and state[self.DIR]:
                data = int(bool(value & bit))
            if all(state.values()) and levels[-1:] != [data]:
                levels.append(data)
        return levels

    def test_pads_the_converter_and_a_uart(self):
        self.trace("lm3s6965evb", """
            from machine import UART, Pin
            Pin("PB0", Pin.OUT, value=1)
            Pin("PB1", Pin.IN, Pin.PULL_UP).init(Pin.OUT, value=1)
            Pin("PB2", Pin.OUT, value=1).init(Pin.IN, value=0)
            Pin("PB3", Pin.OUT, value=0).init(Pin.OPEN_DRAIN, value=1)
            Pin("PB4").value()
            UART(1)
            """)
        self.assertEqual([self.driven_levels(1 << n) for n in range(5)], [[1], [1], [1], [0], []])
        self.assertEqual(self.values(self.PORT_B + self.DEN)[-1], 0b11111)

        enabled = self.first(self.UART_1 + 0x30, 1, 1)
        for register in self.PUR, self.AFSEL, self.DEN:
            self.assertLess(self.first(self.PORT_D + register, 0b1100, 0b1100), enabled)

        thermometer = self.first(0x400380A4, 8, 8)
        self.assertLess(self.first(0x400FE100, 1 << 16, 1 << 16), thermometer)
        self.assertLess(thermometer, self.first(0x40038028, 8, 8))

    def test_a_read_finds_what_the_fifo_has_not_announced(self):
        self.product({"main.py": """
            from machine import UART, mem32
            uart = UART(1, 115200, timeout=60000)
            mem32[0x4000D038] = 0  # masks its interrupts
            uart.write("more than a FIFO of 16\\n")
            print(uart.readline())
            """})
        self.call("mkfifo", "wire")
        shown = self.kiln("run", "app", "--board", "lm3s6965evb", "--", "-serial", "pipe:wire")
        self.assertEqual(shown.stdout, "b'more than a FIFO of 16\\n'\n")


class An385Test(RegisterCase):
    def test_uarts_get_their_pins_and_finish_their_last_byte(self):
        shown = self.trace("mps2-an385", """
            import time
            from machine import UART
            for number in 1, 3, 4:
                uart = UART(number, 300)
                start = time.ticks_us()
                uart.write("x")
                uart.deinit()
                print(time.ticks_diff(time.ticks_us(), start) >= 1_000_000 * 10 // 300)
            """)
        self.assertEqual(shown, "True\n" * 3)
        for control, block, pins in ((0x40005008, 0x40011000, 1 << 7 | 1 << 8),
                                     (0x40007008, 0x40010000, 1 << 0 | 1 << 4),
                                     (0x40009008, 0x40011000, 1 << 10 | 1 << 14)):
            self.assertLess(self.first(block + 0x18, 0xFFFF, pins), self.first(control, 3, 3))


class Nrf51Test(RegisterCase):
    def test_keys_that_collide_get_a_secret_from_the_generator(self):
        shown = self.trace("microbit", """
            table = {}
            for n in range(80):
                table[n * (2 ** 31 - 1)] = None
            print(len(table))
            """)
        self.assertEqual(shown, "80\n")
        corrected, started, stopped = (self.first(0x4000D000 + offset, 1, 1)
                                       for offset in (0x504, 0, 4))
        self.assertTrue(corrected < started < stopped)


class ImxTest(RegisterCase):
    # Turns on the MMU and the caches, with a table of its own and the options that Kiln does not
    # use, selects the mode WAIT, and jumps to the image.
    BOOT_LOADER = """
            ldr r0, =0x84004000
            ldr r1, =0xC0E
        1:  str r1, [r0], #4
            adds r1, #0x100000
            bcc 1b
            sub r0, #0x4000
            mcr p15, 0, r0, c2, c0, 0
            mov r0, #3
            mcr p15, 0, r0, c3, c0, 0
            mrc p15, 0, r0, c1, c0, 0
            ldr r1, =0x70081007
            orr r0, r1
            mcr p15, 0, r0, c1, c0, 0
            ldr r0, =0x020C4054
            mov r1, #0x79
            str r1, [r0]
            ldr pc, =0x80000000
        """

    def test_it_starts_after_a_boot_loader(self):
        self.write({"loader.s": self.BOOT_LOADER})
        self.call(*"arm-none-eabi-gcc -mcpu=cortex-a7 -nostdlib -Ttext=0x84000000".split(),
                  "-Wl,-e,0x84000000", "loader.s", "-o", "loader")
        shown = self.trace("mcimx6ul-evk", """
            import machine, time
            machine.UART(2)
            time.sleep_ms(5)
            print("awake")
            """, "-device", "loader,file=loader,cpu-num=0", "-d", "in_asm")
        self.assertEqual(shown, "awake\n")
        self.assertEqual([value & 3 for value in self.values(0x020C4054)], [1, 0])
        self.assertLess(self.first(0x020E0098, 15, 0), self.first(0x021E8080, 1, 1))

        names = {"c1, c0, #0": "control", "c7, c14, #2": "clean", "c7, c5, #0": "forget code",
                 "c2, c0, #0": "table", "c8, c7, #0": "forget pages"}
        steps = re.findall(r"^0x80.* mcr +p15, #0, \w+, (.*)", (self.folder / "trace").read_text(),
                           re.MULTILINE)
        steps = [names[step] for step in steps if step in names]
        self.assertEqual([step for n, step in enumerate(steps) if steps[n - 1:n] != [step]],
                         ["control", "clean", "control", "forget code", "table", "forget pages",
                          "control"])
