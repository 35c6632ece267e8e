"""Searching and building strings: a log is written, parsed and summed up."""

LEVELS = ["debug", "info", "warning", "error"]


def main():
    lines = [f"{n // 60:04d}:{n % 60:02d} [{LEVELS[n % 7 % 4].upper()}] pump-{n % 13} flow={n % 89}"
             for n in range(30000)]
    log = "\n".join(lines)
    for _ in range(3):
        report, errors = "", 0
        for line in log.split("\n"):
            stamp, rest = line.split(" ", 1)
            level = rest[1:rest.find("]")].lower()
            if level == "error" and line.endswith(("1", "7")):
                errors += 1
                report += stamp.replace(":", "m") + " " + rest.rpartition("=")[2].strip() + ";"
        digits = 0
        for character in log[:200000]:
            if character.isdigit() or character in "[]":
                digits += 1
    print(errors, len(report), digits, log.count("pump-1 "), log.rfind("flow=88"))


main()
