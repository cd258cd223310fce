"""Asks Linux which user is at the other end of a connection within this machine. See sock_diag(7)."""

import socket
from contextlib import suppress
from struct import Struct, error

Address = tuple[str, int]

_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_NLM_F_REQUEST = 1
_ALL = -1
# The message's length, type and flags, and then the socket's family, protocol and possible states.
_REQUEST = Struct("=IHH8xBBxxi")
# The ports and addresses of the two ends, and a cookie.
_SOCKET = Struct("!HH16s16s4xq")
# The message's type, the far port, and the socket's owner and inode.
_ANSWER = Struct("=4xH10x6x2s56xII")


def user_at(client: Address, server: Address) -> int | None:
    """None on another system, and once the client has closed its socket, which the kernel then puts down to root."""
    with (
        suppress(AttributeError, OSError, error),
        socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel,
    ):
        size = _REQUEST.size + _SOCKET.size
        kernel.settimeout(1)
        kernel.send(
            _REQUEST.pack(size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, socket.AF_INET, socket.IPPROTO_TCP, _ALL)
            + _SOCKET.pack(client[1], server[1], socket.inet_aton(client[0]), socket.inet_aton(server[0]), _ALL)
        )
        kind, far_port, user, inode = _ANSWER.unpack_from(kernel.recv(4096))
        # With no such connection, the kernel may answer for a socket that listens on the client's port.
        if kind == _SOCK_DIAG_BY_FAMILY and inode and int.from_bytes(far_port) == server[1]:
            return user
    return None
