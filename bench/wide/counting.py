"""Dicts: counting words and pairs, grouping, and ranking."""


def main():
    seed, words = 1, []
    for _ in range(60000):
        seed = (seed * 75 + 74) % 65537
        words.append("w%x" % (seed % 97 * (seed % 53)))
    initials = [word[:2] for word in words]
    for _ in range(5):
        counts, pairs, by_length = {}, {}, {}
        for word in words:
            counts[word] = counts.get(word, 0) + 1
        for pair in zip(initials, initials[1:]):
            if pair in pairs:
                pairs[pair] += 1
            else:
                pairs[pair] = 1
        for word, count in counts.items():
            by_length.setdefault(len(word), []).append(count)
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    print(ranked[:3], len(pairs), sorted((size, sum(each)) for size, each in by_length.items()))


main()
