def show(action):
    try:
        action()
    except Exception as error:
        links = []
        while error is not None:
            links.append((repr(error), repr(error.__cause__), error.__suppress_context__))
            error = error.__context__
        print(action.__name__, links)


@show
def implicit():
    try:
        raise KeyError(1)
    except KeyError:
        try:
            [][0]
        except IndexError:
            raise ValueError(3)


@show
def explicit():
    try:
        raise KeyError(1)
    except KeyError as error:
        raise ValueError(2) from error


@show
def suppressed():
    try:
        raise KeyError(1)
    except KeyError:
        raise ValueError(2) from None


@show
def from_a_class():
    raise ValueError from KeyError


@show
def in_finally():
    try:
        raise KeyError(1)
    finally:
        raise ValueError(2)


@show
def after_handling():
    try:
        raise KeyError(1)
    except KeyError:
        pass
    raise ValueError(2)


@show
def itself():
    try:
        raise KeyError(1)
    except KeyError as error:
        raise error


@show
def no_cycle():
    try:
        raise KeyError(1)
    except KeyError as first:
        try:
            raise ValueError(2)
        except ValueError:
            raise first


@show
def in_a_callee():
    def fail():
        raise ValueError(2)
    try:
        raise KeyError(1)
    except KeyError:
        list(map(lambda _: fail(), [0]))


@show
def bad_cause():
    raise ValueError from 5
