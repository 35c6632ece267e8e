"""A bytearray that is filled at the back and emptied at the front, against bytes."""
queue, model = bytearray(), b""
for n in range(300):
    piece = bytes(range(n % 200, n % 200 + n % 23))
    queue += piece
    model += piece
    cut = n % 19
    if n % 3:
        del queue[:cut]
        model = model[cut:]
    else:
        queue[:cut] = b"ab"
        model = b"ab" + model[cut:]
    if n % 50 == 7:
        queue.insert(0, queue.pop(0))
        queue[1] = model[1]
    assert queue == model and queue[-1:] == model[-1:]
print(len(queue), queue[:8], bytes(memoryview(queue)[:8]))

for cut in 10, 55, 60, 70, 100:
    queue = bytearray(range(100))
    del queue[:cut]
    queue.extend(queue)
    print(queue == 2 * bytes(range(cut, 100)), queue.find(99), queue.hex()[:4])

queue = bytearray(b"abcdef")
with memoryview(queue) as view:
    try:
        del queue[:2]
    except BufferError:
        print(queue, bytes(view))
