"""Cuts a process on Linux off from the network, and from the sockets of the services on its machine."""

import ctypes
import errno
import fcntl
import os
import socket
import struct

#: For each processor: how the kernel's filters know it, and its number for the call `socket`.
_PROCESSORS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_IO_URING_SETUP = 425
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_CALL, _PROCESSOR, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_SET_SECCOMP, _FILTER_MODE = 22, 2
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def can_be_cut() -> bool:
    return os.uname().machine in _PROCESSORS


def enter_own() -> bool:
    """Gives the process a network of its own with only a loopback, so that tests can start their servers."""
    user, group = os.getuid(), os.getgid()
    if not _may_map_users():
        return False
    try:
        os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET)
    except OSError:
        return False
    for name, text in (
        ("setgroups", "deny"),
        ("uid_map", f"{user} {user} 1"),
        ("gid_map", f"{group} {group} 1"),
    ):
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    return True


def _may_map_users() -> bool:
    """Some systems let a process enter a namespace and do nothing there, and there is no way back.

    So a child tries.
    """
    child = os.fork()
    if child == 0:
        code = 1
        try:
            user = os.getuid()
            os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET)
            with open("/proc/self/uid_map", "w") as file:
                file.write(f"{user} {user} 1")
            code = 0
        finally:
            os._exit(code)
    return os.waitpid(child, 0)[1] == 0


def forbid_sockets(*, but_internet: bool) -> None:
    """A pair of connected sockets, as runners use for their workers, comes from another call."""
    processor, socket_call = _PROCESSORS[os.uname().machine]
    # Each step has its code, how far to jump if it holds and if not, and its value.
    steps = [
        (_LOAD, 0, 0, _PROCESSOR),
        (_JUMP_IF_EQUAL, 0, 7, processor),
        (_LOAD, 0, 0, _CALL),
        (_JUMP_IF_EQUAL, 5, 0, _IO_URING_SETUP),
        (_JUMP_IF_EQUAL, 0, 5, socket_call),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_JUMP_IF_EQUAL, 1, 0, socket.AF_INET),
        (_JUMP_IF_EQUAL, 0, 1, socket.AF_INET6),
        (_RETURN, 0, 0, _ALLOW if but_internet else _REFUSE),
        (_RETURN, 0, 0, _REFUSE),
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    if ctypes.CDLL(None, use_errno=True).prctl(_SET_SECCOMP, ctypes.c_ulong(_FILTER_MODE), program):
        raise OSError(ctypes.get_errno(), "the filter for sockets was refused")
