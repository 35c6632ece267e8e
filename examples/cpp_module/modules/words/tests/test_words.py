from words import Tally


def test_the_commonest_come_first_and_ties_are_alphabetical():
    tally = Tally()
    tally.add("b é\ta\n")
    tally.add("é")
    assert tally.commonest(2) == [("é", 2), ("a", 1)]
    assert len(tally.commonest(2**40)) == 3


def test_a_new_tally_is_empty():
    assert Tally().commonest(5) == []


def test_a_cpp_exception_becomes_a_python_one():
    try:
        Tally().commonest(-1)
    except ValueError as error:
        assert str(error) == "most must not be negative"
    else:
        raise AssertionError("nothing was raised")
