"""The generator of pin tables, run by the kiln under test as a build runs it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / "tools"
PROGRAM = """
from kiln_tool.errors import BuildError
from kiln_tool.pins import generate
try:
    print(generate("the board.csv", "chip.csv"))
except BuildError as error:
    print(error)
"""
CHIP = "PA0,0,1:UART1_TX\nPA1,1\nPB0,32\nPB1,33\n"
BOARD = "LED,PA0\nD0,PA0\n,PA1\n-SECRET,-PB0\n"


def generate(board=BOARD, chip=CHIP):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in ("the board.csv", board), ("chip.csv", chip):
            if text is not None:
                Path(folder, name).write_bytes(text if isinstance(text, bytes) else text.encode())
        command = [os.environ["KILN"], "-c", PROGRAM]
        environment = {**os.environ, "KILNPATH": str(TOOLS)}
        return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8",
                                       stderr=subprocess.STDOUT)


def table(text, variable):
    return text.split(variable + "[] = {")[1].split("};")[0]


class Tables(unittest.TestCase):
    def test_names_and_numbers(self):
        text = generate()
        board = table(text, "machine_names_on_board")
        self.assertIn('KILN_OBJECT("LED", &machine_cpu_PA0)', board)
        self.assertIn('KILN_OBJECT("D0", &machine_cpu_PA0)', board)
        self.assertEqual(board.count("KILN_OBJECT"), 2)
        self.assertEqual(table(text, "machine_names_on_cpu").count("KILN_OBJECT"), 2)
        self.assertEqual(
            table(text, "machine_numbered_pins").split(),
            ["&machine_cpu_PA0,", "&machine_cpu_PA1,", "NULL"],
        )
        self.assertIn("machine_board_SECRET = &machine_cpu_PB0;", text)
        self.assertIn('"UART1_TX", "UART1", 1}', table(text, "alternates_PA0"))
        self.assertNotIn("PB1", text)

    def test_each_name_is_hidden_by_itself(self):
        text = generate("-LED,PA0\nKEY,-PA1\n")
        self.assertNotIn("PA0", table(text, "machine_names_on_board"))
        self.assertNotIn("PA1", table(text, "machine_names_on_cpu"))
        self.assertEqual(table(text, "machine_numbered_pins").count("&"), 2)

    def test_files_as_people_save_them(self):
        clean = generate()
        for board in [
            "\ufeff" + BOARD.replace("\n", "\r\n"),
            BOARD.replace("\n", "\r"),
            BOARD.replace(",", ";"),
            BOARD.replace(",", "\t"),
            BOARD.replace(",", ",\t"),
            BOARD.replace(",", " , ").rstrip(),
            BOARD.replace("\n", ",,\n,,,\n\n"),
            BOARD.replace("LED,PA0", '"LED","PA0"  # the green one'),
            BOARD.replace("D0,PA0", "D0,PA0,ADC0_IN1"),
            BOARD + BOARD + "-LED,PA0\n",
            '"# name, pin",\n' + BOARD,
            b"# 3.3 V \xb1 5%\n" + BOARD.encode(),
        ]:
            with self.subTest(board):
                self.assertEqual(generate(board), clean)

    def test_a_name_of_two_pins_stays_with_the_first(self):
        text = generate("LED,PA1\nLED,PA0\n")
        self.assertIn("board.csv:2: warning: the name 'LED' stays with PA1", text)
        self.assertEqual(table(text, "machine_names_on_board").split(),
                         ['KILN_OBJECT("LED",', "&machine_cpu_PA1),", "KILN_END"])
        self.assertEqual(table(text, "machine_names_on_cpu").count("KILN_OBJECT"), 2)

    def test_bad_rows_of_a_board(self):
        for board, line, cause in [
            ("# pins\n\nLED,PA0\nKEY,PC9\n", 4, "unknown CPU pin 'PC9'"),
            ("LED,pa0\n", 1, "did you mean 'PA0'?"),
            ("board_name,cpu_name\nLED,PA0\n", 1, "header"),
            ("My board\nLED,PA0\n", 1, "expected 'board_name,cpu_name'"),
            ("LED,PA0,PA1\n", 1, "expected 'board_name,cpu_name'"),
            ('A"B,PA0\n', 1, "is not a name"),
            ("L\xc9D,PA0\n", 1, "is not a name"),
            (BOARD.encode("utf-16"), 1, "not UTF-8"),
        ]:
            with self.subTest(board):
                message = generate(board)
                self.assertTrue(message.startswith(f"the board.csv:{line}: error: "), message)
                self.assertIn(cause, message)

    def test_bad_rows_of_a_chip(self):
        for row, cause in [
            ("PC0", "expected 'cpu_name,number"),
            ("PC0,-1", "not a pin number"),
            ("PC0,65536", "not a pin number"),
            ("PC0,32", "the number 32 is used twice"),
            ("PA0,7", "the name 'PA0' is used twice"),
            ("PC0,7,0:UART TX", "is not a name"),
            ("PC0,7,a remark", "expected a function as 'mux:NAME'"),
            ("PC0,7,128:ADC", "not a mux number"),
            ("PC0,7,2:ADC,2:DAC", "the mux number 2 is used twice"),
        ]:
            with self.subTest(row):
                message = generate(chip=CHIP + row)
                self.assertTrue(message.startswith("chip.csv:5: error: "), message)
                self.assertIn(cause, message)

    def test_missing_and_empty_tables(self):
        self.assertIn("the board.csv: error: cannot read", generate(None))
        self.assertIn("the board.csv: error: this table lists no pins", generate("# none\n"))
