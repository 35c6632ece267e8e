# An int and a float are compared exactly.
inf = float("inf")
for n in (2**53, 2**53 + 1, 2**62 - 1, 2**63, 10**22, 10**23, 2**1024 - 2**971 + 1, 10**400):
    for x in (2.0**53, 2.0**62, 2.0**63, 1e22, 1e23, 1.7976931348623157e308, inf, float("nan")):
        print(int(n < x), int(n == x), int(x <= n), int(-x > -n), int(n != x), sep="", end=" ")
    print()
print(sorted([2**53 + 1, 2.0**53, 0.5, True, -inf, 10**30, 1e30]))
print(int(1e22), int(-2.9), int(2.0**63), int(-(2.0**63)), int(1.5e300) % 1000003)
