# Owners come first when the VM closes too, though each object's class leads to all the globals.


class Log:
    def __init__(self):
        self.lines = []

    def __del__(self):
        print("closing", self.lines)


class Batch:
    def __init__(self, log, rows):
        self.log, self.rows = log, rows

    def __del__(self):
        self.log.lines.append(self.rows)


first = Batch(Log(), "older log")
second = Batch(None, "newer log")
second.log = Log()
