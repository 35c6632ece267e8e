"""Backtracking search: queens with sets, and a sudoku with lists."""


def queens(size, row, columns, rising, falling):
    if row == size:
        return 1
    count = 0
    for column in range(size):
        if column in columns or row + column in rising or row - column in falling:
            continue
        columns.add(column)
        rising.add(row + column)
        falling.add(row - column)
        count += queens(size, row + 1, columns, rising, falling)
        columns.remove(column)
        rising.remove(row + column)
        falling.remove(row - column)
    return count


PEERS = [[j for j in range(81) if j != i and (
    j // 9 == i // 9 or j % 9 == i % 9 or (j // 27, j % 9 // 3) == (i // 27, i % 9 // 3))]
    for i in range(81)]


def solve(grid):
    if 0 not in grid:
        return True
    cell = grid.index(0)
    taken = {grid[peer] for peer in PEERS[cell]}
    for digit in range(1, 10):
        if digit not in taken:
            grid[cell] = digit
            if solve(grid):
                return True
    grid[cell] = 0
    return False


def main():
    print(queens(10, 0, set(), set(), set()))
    for first in range(1, 10):
        for _ in range(12):
            grid = [0] * 81
            grid[0], grid[40], grid[80] = first, 5, 7
            solve(grid)
        print(grid[63:72])


main()
