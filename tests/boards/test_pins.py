"""The pin drivers, against QEMU's models of the chips."""

from collections import namedtuple

from emulator import EmulatorCase
from support import ROOT

# The button's device and line, and the register and bit that show the LED.
Wiring = namedtuple("Wiring", "device line register mask")
WIRING = {
    "lm3s6965evb": Wiring("/machine/unattached/device[13]", 1, 0x400253FC, 1 << 0),
    "microbit": Wiring("/machine/nrf51", 17, 0x50000504, 1 << 13),
    "mcimx6ul-evk": Wiring("/machine/soc/gpio0", 18, 0x0209C000, 1 << 3),
}
THERMOSTAT = ROOT / "examples/thermostat"


class ThermostatTest(EmulatorCase):
    def test_it_prints_what_it_does_on_a_host(self):
        for board in WIRING:
            with self.subTest(board):
                result = self.kiln("run", THERMOSTAT, "--board", board, "--build-dir", "build")
                self.assertEqual(result.stdout, (THERMOSTAT / "expected.out").read_text())

    def test_its_heater_and_its_button_work_from_outside(self):
        # The same modules, under a main.py that takes its time.
        self.write({"manifest.py": f"add_library('example', {str(THERMOSTAT / 'modules')!r})\n",
                    "main.py": """
            import kiln
            from controller import Button, Thermostat
            from machine import Pin
            from sensor import Thermometer

            heater = Pin("LED", Pin.OUT, value=0)
            button = Button(Pin("BUTTON", Pin.IN, Pin.PULL_UP))
            thermometer, thermostat = Thermometer(heater), Thermostat(heater, band=1.0)

            def control():
                thermostat.update(thermometer.average(1), -50 if button.presses % 2 else 50)
                print("presses", button.presses, "level", button.pin())

            kiln.every(0.05, control)
            """}, "app")
        for board, (device, line, register, mask) in WIRING.items():
            with self.subTest(board):
                self.boot("app", board)
                self.console.expect("presses 0")
                for presses in 1, 2:
                    self.pins.wait_for(register, mask, presses == 1)
                    self.pins.drive(device, line, 1)
                    for _ in range(2):  # by when a chip that must look at its pin has done so
                        self.console.expect(f"presses {presses - 1} level 1")
                    self.pins.drive(device, line, 0)
                    self.console.expect(f"presses {presses}")
                    self.pins.wait_for(register, mask, presses == 2)
                self.process.kill()


class EdgeTest(EmulatorCase):
    def check_edges(self, board):
        self.product({"main.py": """
            import sys
            from machine import Pin

            def pressed(pin):
                print("edge", button.irq().flags(), pin)
                led.toggle()

            def lit(pin):
                global flashes
                flashes += 1
                if flashes == 3:
                    sys.exit(flashes)

            flashes = 0
            led, button = Pin("LED", Pin.OUT, value=0), Pin("BUTTON", Pin.IN)
            led.irq(lit, Pin.IRQ_RISING)
            button.irq(pressed)
            print("ready")
            """})
        device, line, register, mask = WIRING[board]
        self.boot("app", board)
        self.console.expect("ready")
        for level in 1, 0, 1, 0:
            self.pins.drive(device, line, level)
            self.console.expect(f"edge {2 - level} Pin(")
            self.pins.wait_for(register, mask, level)
        self.pins.stream.write(f"set_irq_in {device} unnamed-gpio-in {line} 1\n")
        self.pins.stream.flush()
        self.assertEqual(self.process.wait(60), 3)

    def test_on_the_stellaris(self):
        self.check_edges("lm3s6965evb")

    def test_on_imx(self):
        self.check_edges("mcimx6ul-evk")

    def test_a_chip_says_what_it_lacks(self):
        output = self.run_on("microbit", {"main.py": """
            from machine import Pin
            for attempt in lambda: Pin("LED").irq(print), lambda: Pin("LED", pull=Pin.PULL_HOLD):
                try:
                    attempt()
                except ValueError as error:
                    print(error)
            """})
        self.assertEqual(output, "Pin(P0_13) has no interrupt on this chip\n"
                                 "Pin(P0_13) has no pull=PULL_HOLD on this chip\n")
