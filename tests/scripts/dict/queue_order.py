# Taking from the front, mixed with every other way to change a dict, keeps its order.
table, model, seed = {}, [], 1
for step in range(1500):
    seed = seed * 1103515245 % 2147483647
    choice = seed // 7 % 10
    if choice < 5 or not model:
        table[step] = None
        model.append(step)
    elif choice < 8:
        del table[next(iter(table))]
        del model[0]
    elif choice == 8:
        assert table.popitem()[0] == model.pop()
    else:
        del table[model.pop(seed % len(model))]
    assert list(table) == model and len(table.copy()) == len(model)
print(table, list(reversed(table)))
