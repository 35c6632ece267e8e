"""Permutations and slices: flipping pancakes, and a merge sort."""


def permutations(items):
    if len(items) <= 1:
        return [items]
    return [[first] + rest for i, first in enumerate(items)
            for rest in permutations(items[:i] + items[i + 1:])]


def flips(stack):
    count = 0
    while stack[0]:
        top = stack[0] + 1
        stack[:top] = stack[:top][::-1]
        count += 1
    return count


def merge_sort(items):
    if len(items) < 2:
        return items
    middle = len(items) // 2
    left, right = merge_sort(items[:middle]), merge_sort(items[middle:])
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def main():
    counts = [flips(each) for each in permutations(list(range(8)))]
    print(max(counts), merge_sort(counts)[::5000])


main()
