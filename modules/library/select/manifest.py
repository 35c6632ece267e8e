metadata(version="0.1.0", description="Waiting for descriptors and devices.", license="MIT")
module("select.py", opt=3)
if target.has_os:
    needs("sockets")
    native("select.c", "epoll.c")
else:
    native("bare.c")
provides("select", only_with_os="""epoll EPOLLERR EPOLLET EPOLLHUP EPOLLIN EPOLLONESHOT EPOLLOUT
    EPOLLPRI EPOLLRDHUP EPOLL_CLOEXEC PIPE_BUF POLLRDBAND POLLRDHUP POLLRDNORM POLLWRBAND
    POLLWRNORM""")
