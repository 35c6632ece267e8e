# Not on a board: it needs sockets.
# Not on Windows: it needs sockets.
import select
import socket

with socket.create_server(("127.0.0.1", 0)) as server:
    address = server.getsockname()
    print(address[0], select.select([server], [], [], 0))
    with socket.create_connection(address, timeout=30) as client:
        print(select.select([server], [], [], 30)[0] == [server])
        served, peer = server.accept()
        print(peer == client.getsockname(), client.getpeername() == address)
        client.sendall(b"one\ntwo\nrest")
        client.shutdown(socket.SHUT_WR)
        with served, served.makefile("rb") as file:
            print(file.readline(), list(file), served.recv(1))
        print(served.fileno(), client.recv(10))
try:
    socket.create_connection(address)
except OSError as error:
    print(type(error).__name__)

with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as both:
    both.bind(("127.0.0.1", 0))
    both.sendto(b"datagram", both.getsockname())
    data, sender = both.recvfrom(100)
    print(data, sender == both.getsockname())
    for timeout in 0, 0.01:
        both.settimeout(timeout)
        try:
            both.recv(1)
        except OSError as error:
            print(type(error).__name__)

left, right = socket.socketpair()
poller = select.poll()
poller.register(right, select.POLLIN)
print(poller.poll(0), left.send(b"abc"), poller.poll(30000) == [(right.fileno(), select.POLLIN)])
space = bytearray(5)
print(right.recv_into(space), space)
left.close()
right.close()
try:
    left.send(b"x")
except OSError as error:
    print(error.errno)
print(socket.inet_ntoa(socket.inet_aton("127.0.0.1")), socket.htons(1))

for address in ("127.0.0.1", 0, 0), ("127.0.0.1",), ("127.0.0.1", 65536):
    with socket.socket() as unbound:
        try:
            unbound.bind(address)
        except (TypeError, OverflowError) as error:
            print(type(error).__name__)
