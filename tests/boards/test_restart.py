"""Firmware as it is shipped: what follows a failure, and what differs between starts."""

import subprocess
import time

from emulator import EmulatorCase
from support import c_module

BOARDS = "lm3s6965evb", "microbit", "mcimx6ul-evk", "mps2-an385"

# Each start asks how to end.
PROBE = c_module("probe", """.start = start, .members = KILN_MEMBERS(
    KILN_FUNCTION("fault", fault), KILN_FUNCTION("entropy", entropy, KILN_BOOL("for_keys")))""", """
    #include <kiln/console.h>
    #include <kiln/port.h>
    static void start(KilnVm *vm, void *state) {
        kiln_port_write(KILN_STDOUT, "start? ", 7);
        int answer;
        while ((answer = kiln_port_read()) < 0) {}
        if (answer == 'n')
            kiln_raise(vm, &kiln_os_error, "no sensor");
    }
    static KilnValue fault(KilnVm *vm, void *state, const KilnArg *args) { __builtin_trap(); }
    static KilnValue entropy(KilnVm *vm, void *state, const KilnArg *args) {
        uint64_t bytes;
        return kiln_port_entropy(&bytes, 8, args[0].as_bool) ? kiln_unsigned(vm, bytes) : KILN_NONE;
    }""")
MAIN = """
    import machine, probe
    print("seed", probe.entropy(False), "key", probe.entropy(True))
    {"fault": probe.fault, "raise": lambda: 1 // 0, "reset": machine.reset}[input("end? ")]()
    """


class RestartTest(EmulatorCase):
    def ship(self, board, files, *options):
        self.product(files)
        self.kiln("build", "app", "--board", board, "-o", "out.elf")
        self.start("qemu-system-arm", "-M", board, *"-display none -nic none -serial stdio".split(),
                   "-kernel", "out.elf", *options)

    def test_every_chip_reports_restarts_and_takes_a_new_seed(self):
        reports = {"fault": "Fault: ", "raise": "ZeroDivisionError", "reset": ""}
        for board in BOARDS:
            with self.subTest(board):
                self.ship(board, {"manifest.py": "native('probe.c')", "probe.c": PROBE,
                                  "main.py": MAIN})
                self.console.expect("start? ")
                self.type("n")
                self.assertIn("OSError: no sensor\n", self.console.expect("start? "))
                seeds, keys = set(), set()
                for ending, report in reports.items():
                    self.type("y")
                    _, seed, _, key = self.console.expect("end? ").split()
                    seeds.add(seed)
                    keys.add(key)
                    self.type(ending + "\r")
                    self.assertRegex(self.console.expect("start? "), report + ".*\n$")
                self.assertEqual(len(seeds - {"None"}), 3)
                # No other has a true generator in QEMU.
                self.assertEqual(len(keys - {"None"}), 3 if board == "microbit" else 0)
                self.process.kill()

    def test_random_starts_anew_and_passes_off_no_noise_as_a_secret(self):
        self.ship("mps2-an385", {"main.py": """
            import random
            print("drew", random.getrandbits(64))
            random.SystemRandom().random()
            """})
        drawn = set()
        for _ in range(2):
            self.console.expect("drew ")
            drawn.add(self.console.expect("\n"))
            self.console.expect("NotImplementedError: this board has no source of randomness")
        self.assertEqual(len(drawn), 2)

    def test_it_stays_halted_if_it_is_told_to_or_has_finished(self):
        for manifest, main in (("firmware(on_error='halt')", "raise ValueError('the end')"),
                               ("", "print('the end')")):
            with self.subTest(main):
                self.ship("mps2-an385", {"manifest.py": manifest, "main.py": main}, "-no-reboot")
                self.console.expect("the end")
                with self.assertRaises(subprocess.TimeoutExpired):
                    self.process.wait(3)
                self.process.kill()
        self.product({"manifest.py": "firmware(on_error='stop')"})
        self.assertIn("manifest.py:1: error: on_error must be 'restart' or 'halt', not 'stop'",
                      self.kiln("build", "app", "--board", "mps2-an385", status=1).stderr)

    def test_a_product_that_fails_at_once_does_not_flood(self):
        self.product({"main.py": "raise ValueError"})
        self.kiln("build", "app", "--board", "mps2-an385", "-o", "out.elf")
        start = time.monotonic()
        self.assertEqual(self.emulate("out.elf").count("ValueError"), 1)
        self.assertGreater(time.monotonic() - start, 1)
