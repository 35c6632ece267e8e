for leave in exit, quit:
    for arguments in (), (3,), ("why",), ((1, 2),):
        try:
            leave(*arguments)
        except SystemExit as error:
            print(error.code, error.args)
exit(code=0)
print("not reached")
