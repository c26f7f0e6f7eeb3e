"""A warm parent: imports libraries once, then forks a clean process for each game.

Bots share parents, so a parent never learns anything about a bot. It is handed a
socket, and only the child reads from it what to run. The child confines itself
as a cold start would be confined, and then acts as `python script` does.

Arguments: the settings as name=number with commas between, the seccomp filter in hex,
and the imports as observer.py reported them. Descriptor 3 is a socket to the supervisor.

Most of a start's cost is in copying the pages that are written after the fork, and
collecting or even using an object writes to it. So the code that runs for each game
keeps to few and plain calls.
"""

from __future__ import annotations

import sys

STARTS_WITH_SCRIPT_PATH = sys.path[:1] == [""]
if STARTS_WITH_SCRIPT_PATH:
    del sys.path[0]
sys.path_importer_cache.clear()
del sys.modules["__future__"]
sys.modules.pop("linecache", None)  # as observer.py does

# Python has loaded these already.
import _frozen_importlib as importer
import _frozen_importlib_external as loaders
import _thread
import builtins
import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from collections.abc import Callable
    from types import CodeType, ModuleType
    from typing import Any

    # The bot's sources and their code, by path.
    Compiled = dict[str, tuple[bytes, CodeType]]
    Hook = Callable[[], object]

CONTROL = 3
THIS_MODULE = sys.modules[__name__]  # kept alive once the bot has taken its name
ARGUMENTS = sys.argv[1:]
PARENT_HOME = os.getcwd()
FIND_AND_LOAD = vars(importer)["_find_and_load"]


class Import:
    """One preloaded import. A child sees its modules only once it asks for one."""

    def __init__(self, name: str, observed: bool) -> None:
        self.observed = observed
        self.hooks: list[Hook] = []
        self.attributes: list[tuple[dict[str, Any], str, ModuleType]] = []
        before, register = set(sys.modules), os.register_at_fork

        def note(**given: Hook) -> None:
            register(**given)
            # The others look after locks and threads, and a parent has none in use.
            hook = given.get("after_in_child")
            owner = getattr(hook, "__module__", "")
            if hook and "before" not in given and owner not in ("threading", "random"):
                self.hooks.append(hook)

        setattr(os, "register_at_fork", note)  # noqa: B010
        __import__(name)
        os.register_at_fork = register
        self.modules = {k: v for k, v in sys.modules.items() if k not in before}
        self.hooks += renewals(self.modules)

    def hide(self) -> None:
        for name, module in self.modules.items():
            sys.modules.pop(name, None)
            package, _, last = name.rpartition(".")
            if package in sys.modules and package not in self.modules:
                names = vars(sys.modules[package])
                if names.get(last) is module:
                    self.attributes.append((names, last, names.pop(last)))

    def show(self) -> None:
        sys.modules.update(self.modules)
        for names, last, module in self.attributes:
            names[last] = module
        for hook in self.hooks:
            hook()

    def is_shadowed(self) -> bool:
        """Reports whether the bot would find another module in place of one of these."""
        for name, module in self.modules.items():
            if "." not in name and getattr(module, "__file__", None):
                found = vars(importer)["_find_spec"](name, None)
                if name in sys.modules or found and found.origin != module.__file__:
                    return True
        return False


def preload(entries: list[str]) -> list[Import]:
    imports = []
    for entry in entries:
        name, count, file = entry.split(" ", 2)
        imports.append(Import(name, observed=True))
        found = getattr(sys.modules[name], "__file__", None) or file
        if len(imports[-1].modules) != int(count) or found != file:
            sys.exit(f"{name} is not what the bot imported")
    # The supervisor measures what a cold start would have done by now.
    os.write(CONTROL, bytes(4))
    os.read(CONTROL, 4)
    # numpy 2 loads this on first use, which is often in a move.
    if "numpy" in sys.modules and "numpy.random" not in sys.modules:
        imports.append(Import("numpy.random", observed=False))
    return imports


def renewals(modules: dict[str, ModuleType]) -> list[Hook]:
    """Returns the steps that give a child what a new interpreter shares with none."""
    steps: list[Hook] = []
    if random := modules.get("random"):
        steps.append(super(random.Random, random._inst).seed)
    if numpy_random := modules.get("numpy.random"):
        steps.append(twister_renewal(numpy_random.mtrand._rand._bit_generator))
    if torch := modules.get("torch"):
        steps.append(torch.seed)
    if threading := modules.get("threading"):
        steps.append(threading.main_thread()._set_native_id)
    if process := modules.get("multiprocessing.process"):
        steps.append(lambda: vars(process).update(ORIGINAL_DIR=os.getcwd()))
    return steps


def twister_renewal(twister: Any) -> Hook:
    random, urandom = sys.modules["random"], os.urandom

    def renew() -> None:
        if random._urandom is urandom:
            # Filling its state directly saves a sixth of the cost of a start.
            syscall("getrandom", TWISTER_STATES[twister], TWISTER_BYTES)
        else:  # The bot has its own source of chance, as under the class adapter.
            twister.state = type(twister)().state

    TWISTER_STATES[twister] = 0  # Finding it takes ctypes, which must wait.
    return renew


def find_and_load(name: str, import_: object) -> object:
    """Stands in for Python's own while some imports are hidden."""
    index = HIDDEN_IN.get(name, -1) - (len(IMPORTS) - len(HIDDEN))
    if index >= 0 and name not in sys.modules:
        # An import may need those before it, which the bot has almost always made.
        for _ in range(index + 1):
            each = HIDDEN.pop(0)
            if each.observed or not each.is_shadowed():
                each.show()
        if not HIDDEN:
            vars(importer)["_find_and_load"] = FIND_AND_LOAD
        if name in sys.modules:
            return sys.modules[name]
    return FIND_AND_LOAD(name, import_)


# Tracebacks and warnings leave out the frames of this file name.
find_and_load.__code__ = find_and_load.__code__.replace(
    co_filename=FIND_AND_LOAD.__code__.co_filename
)

sys.modules["__main__"] = type(sys)("__main__")
TWISTER_STATES: dict[Any, int] = {}
FIRST_RENEWALS = renewals(sys.modules)  # a .pth file may have imported anything
IMPORTS = preload(ARGUMENTS[2:])
PRELOADED = set(sys.modules)

# What only this file needs comes after the libraries, and no child sees it.
import _socket
import atexit
import ctypes
import gc

SETTINGS = {k: int(v) for k, v in (s.split("=") for s in ARGUMENTS[0].split(","))}
FILTER = bytes.fromhex(ARGUMENTS[1])
HIDDEN = list(IMPORTS)
HIDDEN_IN = {name: i for i, each in enumerate(IMPORTS) for name in each.modules}
HOME_VARIABLES = {k: v for k, v in os.environ.items() if PARENT_HOME in v}
MAX_DESCRIPTORS = 8
PATH_ENCODING = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
# Before Python 3.12, a call of exec counts towards the recursion limit.
EXEC_DEPTH = 1 if sys.version_info < (3, 12) else 0

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
PR_GET_TID_ADDRESS = 40
SIGKILL = 9
SIGCHLD = 17
CLONE_PARENT = 0x8000
CLONE_CHILD_CLEARTID = 0x200000
CLONE_CHILD_SETTID = 0x1000000
SECCOMP_SET_MODE_FILTER = 1
CAPABILITY_VERSION_3 = 0x20080522
TWISTER_BYTES = 624 * 4
MOST_INT = 2**31 - 1

SMALL_OBJECT_SIZES = range(16, 513, 16)
MOST_GAP_BYTES = 256 << 10  # of each size
UNUSED_SPACE_BYTES = 8 << 10  # so much in one piece is no gap

# PyDLL holds on to the interpreter's lock, as os.fork does.
LIBC = ctypes.PyDLL(None, use_errno=True)
LIBC.syscall.argtypes = [ctypes.c_long] * 6
LIBC.syscall.restype = ctypes.c_long
FLUSH_C_STREAMS = LIBC.fflush

FILTER_CODE = ctypes.create_string_buffer(FILTER)
FILTER_PROGRAM = (ctypes.c_uint64 * 2)(len(FILTER) // 8, ctypes.addressof(FILTER_CODE))
CAP_HEADER = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)
CAP_DATA = (ctypes.c_uint32 * 6)(*[SETTINGS["caps"]] * 3)


def syscall(
    name: str, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0
) -> int:
    result: int = LIBC.syscall(SETTINGS[name], a, b, c, d, e)
    if result < 0:
        raise OSError(ctypes.get_errno(), name)
    return result


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(4, sys.byteorder) + message


def send(sock: socket, message: bytes, fd: int = -1) -> None:
    rights = (
        [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, fd.to_bytes(4, sys.byteorder))]
        if fd >= 0
        else []
    )
    sock.sendmsg([framed(message)], rights)


def receive(sock: socket) -> tuple[bytes, list[int]]:
    header, rights, _, _ = sock.recvmsg(
        4, _socket.CMSG_SPACE(4 * MAX_DESCRIPTORS), _socket.MSG_WAITALL
    )
    if not header:
        os._exit(0)
    length = int.from_bytes(header, sys.byteorder)
    message = sock.recvmsg(length, 0, _socket.MSG_WAITALL)[0] if length else b""
    return message, memoryview(rights[0][2]).cast("i").tolist() if rights else []


def fill_gaps() -> None:
    """Uses up the gaps between objects, so that a child's new ones share pages."""
    allocate = ctypes.pythonapi.PyObject_Malloc
    allocate.argtypes, allocate.restype = [ctypes.c_size_t], ctypes.c_size_t
    for size in SMALL_OBJECT_SIZES:
        last = stride = even_steps = 0
        for _ in range(MOST_GAP_BYTES // size):
            at = allocate(size)
            even_steps = even_steps + 1 if at - last == stride else 0
            last, stride = at, at - last
            if even_steps * size >= UNUSED_SPACE_BYTES:
                break


def hide_modules() -> None:
    for twister in TWISTER_STATES:
        TWISTER_STATES[twister] = twister.ctypes.state_address
    for name in sys.modules.keys() - PRELOADED:
        del sys.modules[name]
    for each in reversed(IMPORTS):
        each.hide()
    if HIDDEN:
        vars(importer)["_find_and_load"] = find_and_load


def serve() -> socket:
    """Forks for each socket that arrives. Returns only in a child."""
    control = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, CONTROL)
    # os.fork cannot make the supervisor the parent, as it is after a cold start.
    # A bare clone is a faithful copy, since there is one thread and it holds no
    # lock, provided that the C library finds the new thread id where it keeps it.
    tid = ctypes.c_long()
    syscall("prctl", PR_GET_TID_ADDRESS, ctypes.addressof(tid))
    flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD
    clone = (
        SETTINGS["clone"],
        flags,
        0,
        0,
        tid.value,
        tid.value,
    )  # amd64 and arm64 differ in the order

    hide_modules()
    gc.collect()
    gc.freeze()
    fill_gaps()
    send(control, b"")
    while True:
        _, fds = receive(control)
        pid = LIBC.syscall(*clone)
        if pid == 0:
            os.dup2(fds[0], CONTROL)
            os.close(fds[0])
            return control
        if pid > 0:
            os.write(fds[0], framed(b"%d" % pid))
        os.close(fds[0])


def confine(directory: str, fds: list[int]) -> int:
    """Takes the steps of a cold start. Returns the filter's listener, or -1."""
    os.setpgid(0, 0)
    syscall("prctl", PR_SET_PDEATHSIG, SIGKILL)
    syscall("prctl", PR_SET_CHILD_SUBREAPER, 1)
    if SETTINGS["view"]:
        os.fchdir(fds.pop())
        os.chroot(".")
    os.chdir(directory)
    if not FILTER:
        return -1
    syscall("capset", ctypes.addressof(CAP_HEADER), ctypes.addressof(CAP_DATA))
    if SETTINGS["landlock"]:
        syscall("landlock_restrict_self", fds.pop())
    listener = syscall(
        "seccomp",
        SECCOMP_SET_MODE_FILTER,
        SETTINGS["filter_flags"],
        ctypes.addressof(FILTER_PROGRAM),
    )
    return listener or -1


def load_compiled(fd: int) -> Compiled:
    """Reads the records of code that observer.py made."""
    compiled: Compiled = {}
    rest = memoryview(read_all(fd))
    while rest:
        end = 4 + int.from_bytes(rest[:4], sys.byteorder)
        path, source, code = marshal.loads(rest[4:end])
        compiled[path], rest = (source, code), rest[end:]
    return compiled


def read(path: str) -> bytes:
    fd = os.open(path, os.O_RDONLY)
    try:
        return read_all(fd)
    finally:
        os.close(fd)


def read_all(fd: int) -> bytes:
    return os.pread(fd, os.lseek(fd, 0, os.SEEK_END), 0)


def look_up(compiled: Compiled, path: str, source: bytes) -> CodeType | None:
    entry = compiled.get(path)
    return entry[1] if entry and entry[0] == source else None


def use_compiled(compiled: Compiled) -> None:
    """Makes the bot's imports take their code from the cache."""
    compile_anew: Callable[..., object] = loaders.SourceFileLoader.source_to_code

    def source_to_code(
        self: object, data: bytes, path: str, *args: object, **options: object
    ) -> object:
        code = look_up(compiled, path, data)
        return code or compile_anew(self, data, path, *args, **options)

    setattr(loaders.SourceFileLoader, "source_to_code", source_to_code)  # noqa: B010


def discount_frames(extra: int) -> None:
    """Lets the bot recurse as deep as it could without this file's frames below it."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + extra)
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - extra,
        setrecursionlimit=lambda n: set_limit(
            min(n + extra, MOST_INT) if 0 < n <= MOST_INT else n
        ),
    )


def become_bot(sock: socket) -> tuple[str, Compiled]:
    message, fds = receive(sock)
    fields = message.decode(*PATH_ENCODING).split("\0")
    passed, directory, home, script, script_folder, count, *rest = fields
    variables, argv = rest[: int(count)], rest[int(count) :]
    if len(fds) != int(passed):
        os._exit(1)
    last_fd = max(fds)
    listener = confine(directory, fds)
    for target in range(3):
        os.dup2(fds[target], target)
    send(sock, b"", listener)
    sock.close()

    for renew in FIRST_RENEWALS:
        renew()
    compiled = load_compiled(fds[3])
    os.closerange(3, max(listener, last_fd) + 1)
    if len(compiled) > 1:
        use_compiled(compiled)
    if home != PARENT_HOME:
        for key, value in HOME_VARIABLES.items():
            os.environ[key] = value.replace(PARENT_HOME, home)
    for pair in variables:
        key, _, value = pair.partition("=")
        os.environ[key] = value
    sys.argv = argv
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[sys.orig_argv.index("-") :] = argv
    if STARTS_WITH_SCRIPT_PATH and script_folder:
        sys.path.insert(0, script_folder)
    # With no folder, a cold start has a launcher below it, which is one frame and exec.
    discount_frames(2 + EXEC_DEPTH if script_folder else 1)
    return script, compiled


def run(script: str, compiled: Compiled) -> int:
    """Runs the script as the main module, and returns its exit status."""
    main = sys.modules["__main__"]
    main.__dict__.update(
        __file__=script,
        __cached__=None,
        __builtins__=builtins,
        __loader__=loaders.SourceFileLoader("__main__", script),
    )
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    try:
        source = read(script)
        code = look_up(compiled, script, source)
        code = code or compile(source, script, "exec", dont_inherit=True)
        exec(code, main.__dict__)  # noqa: S102
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        # The traceback starts after this frame.
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def leave(status: int) -> None:
    """Ends as Python does, but without taking the libraries apart."""
    try:
        threading = sys.modules.get("threading")
        if threading and (_thread._count() or threading._threading_atexits):
            threading._shutdown()
        atexit._run_exitfuncs()
        del sys.modules["__main__"]  # which closes the bot's files
        gc.collect()
        sys.stdout.flush()
        sys.stderr.flush()
        FLUSH_C_STREAMS(None)
    finally:
        os._exit(status)


leave(run(*become_bot(serve())))
