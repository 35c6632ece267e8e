# Addresses, files and the waits of socket and select.
# Not on a board: it needs sockets.
# Not on Windows: it needs sockets.
import errno
import os
import select
import socket
import time


def attempt(call, *args):
    try:
        return call(*args)
    except (OSError, ValueError, TypeError) as error:
        return type(error).__name__


# A full backlog makes no connection.
with socket.socket(socket.AF_UNIX) as server:
    server.bind("door")
    server.listen(0)
    clients = [socket.socket(socket.AF_UNIX) for _ in range(3)]
    for client in clients:
        client.settimeout(0.01)
        print(attempt(client.connect, "door"), attempt(client.getpeername))
    print(clients[2].connect_ex("door") == errno.EAGAIN, repr(server.accept()[1]))
    print(clients[2].connect_ex("door"), clients[1].connect_ex("nowhere") == errno.ENOENT)

for name in b"\0kiln\0%d" % os.getpid(), b"caf\xe9", "x" * 200:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as both:
        if attempt(both.bind, name) is None:
            both.sendto(b"", name)
            print(both.recvfrom(9) == (b"", both.getsockname()), type(both.getsockname()).__name__,
                  os.fsencode(both.getsockname()) == name)

# A descriptor knows its kind, and has the mode that was chosen.
near, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
with socket.socket(fileno=near.detach()) as near, near.dup() as copy:
    print(copy.family == socket.AF_UNIX, copy.type == socket.SOCK_DGRAM, copy.sendall(b""))
    print(far.recvfrom(9), attempt(far.recv, 9, socket.MSG_DONTWAIT), far.recv(0))
    print(attempt(far.recv_into, bytearray(1), 2), attempt(far.settimeout, float("nan")))
    for timeout in None, 1:
        near.settimeout(timeout)
        with open(f"/proc/self/fdinfo/{near.fileno()}") as facts:
            print(bool(int(facts.read().split()[3], 8) & os.O_NONBLOCK))
with open("plain", "w") as plain:
    print(attempt(socket.socket, -1, -1, -1, plain.fileno()))
    print(select.select([plain], [plain], [], 0) == ([plain], [plain], []))

# Files
near, far = socket.socketpair()
far.sendall("é\r\nsecond\nrest".encode())
with near.makefile(encoding="utf-8") as file:
    near.close()
    print(ascii(file.read(1)), repr(file.readline()), next(file), attempt(far.send, b"x"))
print(near.fileno(), far.close())
near, far = socket.socketpair()
with near.makefile("rwb") as file, far.makefile("w") as text:
    text.write("question\n")
    text.flush()
    file.write(file.readline().upper())
    file.flush()
    print(far.recv(9, socket.MSG_WAITALL))
print(attempt(file.readline), attempt(near.makefile, "a"))
near.makefile("rb")
near.close()
print(far.recv(1))

# A hang-up is news only to those who read.
began = time.monotonic()
print(select.select([], [], [far], 0.05), time.monotonic() - began >= 0.05)
print([len(each) for each in select.select([far], [far], [far], 0)])
poller = select.poll()
poller.register(far, 0)
print(poller.poll() == [(far.fileno(), select.POLLHUP)], attempt(poller.poll, float("nan")))

near, far = socket.socketpair()
near.settimeout(0.02)
print(attempt(near.sendall, bytes(1 << 19)))
with select.epoll() as epoll:
    epoll.register(near, select.EPOLLIN)
    print(epoll.poll(0.001), attempt(epoll.register, near), far.send(b"x"))
    print(epoll.poll() == [(near.fileno(), select.EPOLLIN)])
    epoll.modify(near, select.EPOLLOUT)
    print(epoll.poll(0), epoll.unregister(near), attempt(epoll.unregister, near))
print(epoll.closed, attempt(epoll.poll))
print(socket.inet_aton("127.1"), socket.getaddrinfo(b"127.0.0.1", b"80")[0][4])
