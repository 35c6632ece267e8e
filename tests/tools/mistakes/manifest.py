native("mistakes.c")
