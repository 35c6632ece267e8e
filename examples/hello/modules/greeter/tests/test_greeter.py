import greeter


def test_a_counter_counts():
    counter = greeter.Counter(start=5)
    assert counter.add() == 6
    assert counter.total == 6


def test_a_greeting_has_the_name():
    assert "Ada" in greeter.greet("Ada")
