import sys


class Holder:
    def __init__(self, below):
        self.below, self.held = below, []

    def write(self, text):
        self.held.append(text)

    def flush(self):
        self.below.write("".join(self.held))
        self.held.clear()


sys.stdout = Holder(sys.stdout)
print("held until the end")
