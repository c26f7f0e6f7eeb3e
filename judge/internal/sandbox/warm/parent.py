"""A warm parent: imports libraries once, then forks a clean process for each game.

Bots share parents, so a parent never learns anything about a bot. It is handed a
socket, and only the child reads from it what to run. The child confines itself
as a cold start would be confined, and then acts as `python script` does.

Arguments: the settings as JSON, the seccomp filter in hex, the scratch folder, and
the imports. Descriptor 3 is a socket to the supervisor.

Most of a start's cost is in copying the pages that are written after the fork, and
collecting or even using an object writes to it. So the code that runs for each game
keeps to few and plain calls.
"""

import sys

PRESENT_AT_START = frozenset(sys.modules)
STARTS_WITH_SCRIPT_PATH = sys.path[:1] == [""]
if STARTS_WITH_SCRIPT_PATH:
    del sys.path[0]
sys.path_importer_cache.clear()

import _frozen_importlib_external as loaders
import _socket
import _thread
import atexit
import builtins
import ctypes
import gc
import json
import marshal
import os
import warnings
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType

# Python before 3.11 does not know the variable.
HAS_SCRIPT_PATH = STARTS_WITH_SCRIPT_PATH and (
    sys.flags.ignore_environment or not os.environ.get("PYTHONSAFEPATH")
)
SETTINGS: dict[str, int] = json.loads(sys.argv[1])
FILTER = bytes.fromhex(sys.argv[2])
CONTROL = 3
SCRIPT_PATH_MARK = "."
MAX_DESCRIPTORS = 8
PATH_ENCODING = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()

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

# The bot's sources and their code, by path.
Compiled = dict[str, tuple[bytes, CodeType]]
Hook = Callable[[], object]


def syscall(
    name: str, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0
) -> int:
    result: int = LIBC.syscall(SETTINGS[name], a, b, c, d, e)
    if result < 0:
        raise OSError(ctypes.get_errno(), name)
    return result


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(4, sys.byteorder) + message


def send(sock: _socket.socket, message: bytes, fd: int = -1) -> None:
    rights = (
        [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, fd.to_bytes(4, sys.byteorder))]
        if fd >= 0
        else []
    )
    sock.sendmsg([framed(message)], rights)


def receive(sock: _socket.socket) -> tuple[bytes, list[int]]:
    header, rights, _, _ = sock.recvmsg(
        4, _socket.CMSG_SPACE(4 * MAX_DESCRIPTORS), _socket.MSG_WAITALL
    )
    if not header:
        os._exit(0)
    length = int.from_bytes(header, sys.byteorder)
    message = sock.recvmsg(length, 0, _socket.MSG_WAITALL)[0] if length else b""
    return message, memoryview(rights[0][2]).cast("i").tolist() if rights else []


def preload(imports: list[str]) -> list[Hook]:
    """Imports libraries, and returns what they want done in a forked child."""
    hooks: list[Hook] = []
    register = os.register_at_fork

    def note(**given: Hook) -> None:
        register(**given)
        # The others look after locks and threads, and a parent has none in use.
        hook = given.get("after_in_child")
        if (
            hook
            and "before" not in given
            and getattr(hook, "__module__", "") not in ("threading", "random")
        ):
            hooks.append(hook)

    setattr(os, "register_at_fork", note)  # noqa: B010
    for entry in imports:
        module, _, name = entry.partition(":")
        try:
            __import__(module, fromlist=[name] if name else [])
        except ModuleNotFoundError:
            pass  # The bot will meet the same error. Any other ends this parent.
    os.register_at_fork = register
    return hooks + renewals()


def watch_variables(used: set[str]) -> Hook:
    """Notes the variables that are read or set, until the result is called."""
    kind = type(os.environ)
    iterate = kind.__iter__
    encoders = [(env, vars(env)["encodekey"]) for env in (os.environ, os.environb)]

    def noting(encode: Callable[[str], bytes]) -> Callable[[str], bytes]:
        def encode_and_note(key: str) -> bytes:
            encoded = encode(key)
            used.add(os.fsdecode(encoded))
            return encoded

        return encode_and_note

    def iterate_and_note(env: "os._Environ[str]") -> Iterator[str]:
        used.add("*")
        return iterate(env)

    def stop() -> None:
        setattr(kind, "__iter__", iterate)  # noqa: B010
        for env, encode in encoders:
            vars(env)["encodekey"] = encode

    setattr(kind, "__iter__", iterate_and_note)  # noqa: B010
    for env, encode in encoders:
        vars(env)["encodekey"] = noting(encode)
    return stop


def start_up_sources() -> list[str]:
    """Lists the Python that ran before this program, such as sitecustomize."""
    modules = [sys.modules.get(name) for name in PRESENT_AT_START]
    paths = [getattr(module, "__file__", None) or "" for module in modules]
    for folder in filter(os.path.isdir, sys.path):
        paths += [f"{folder}/{n}" for n in os.listdir(folder) if n.endswith(".pth")]
    return list(filter(os.path.isfile, paths))


def renewals() -> list[Hook]:
    """Returns the steps that give a child what a new interpreter shares with none."""
    steps: list[Hook] = []
    if random := sys.modules.get("random"):
        steps.append(super(random.Random, random._inst).seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
        twister = numpy_random.mtrand._rand._bit_generator
        if type(twister).__name__ == "MT19937":
            # Filling its state directly saves a sixth of the cost of a start.
            state = twister.ctypes.state_address
            steps.append(lambda: syscall("getrandom", state, TWISTER_BYTES))
        else:
            steps.append(numpy_random.seed)
    if torch := sys.modules.get("torch"):
        steps.append(torch.seed)
    if threading := sys.modules.get("threading"):
        steps.append(threading.main_thread()._set_native_id)
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    return steps


def loaded_modules() -> list[str]:
    marks = [SCRIPT_PATH_MARK] if HAS_SCRIPT_PATH else []
    return marks + sorted(set(sys.modules) - PRESENT_AT_START)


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


def serve(variables: set[str]) -> _socket.socket:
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

    report = {
        "Modules": loaded_modules(),
        "Variables": sorted(variables),
        "Unwatched": start_up_sources(),
    }
    send(control, json.dumps(report).encode())
    gc.collect()
    gc.freeze()
    fill_gaps()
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


def load_compiled(cache: int, sources: list[str]) -> Compiled:
    """Reads the bot's code from the cache, or fills a cache that is still empty."""
    compiled: Compiled = {}
    try:
        if cached := read_all(cache):
            compiled = marshal.loads(cached)
            return compiled
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Such a file must warn in every game.
            for path in sources:
                try:
                    source = read(path)
                    code = compile(source, path, "exec", dont_inherit=True)
                except Exception:  # noqa: BLE001, S112
                    continue  # If the bot uses the file, it will meet the same error.
                compiled[path] = source, code
        os.write(cache, marshal.dumps(compiled))
    except (OSError, EOFError, ValueError):
        pass  # The cache only saves time.
    return compiled


def read(path: str) -> bytes:
    fd = os.open(path, os.O_RDONLY)
    try:
        return read_all(fd)
    finally:
        os.close(fd)


def read_all(fd: int) -> bytes:
    return os.pread(fd, os.lseek(fd, 0, os.SEEK_END), 0)


def look_up(compiled: Compiled, path: str, source: bytes) -> "CodeType | None":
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


def become_bot(sock: _socket.socket, hooks: list[Hook]) -> tuple[str, Compiled]:
    message, fds = receive(sock)
    fields = message.decode(*PATH_ENCODING).split("\0")
    passed, count, late, directory, home, script, script_dir, *rest = fields
    if len(fds) != int(passed):
        os._exit(1)
    last_fd = max(fds)
    argv, rest = rest[: int(count)], rest[int(count) :]
    variables, sources = rest[: int(late)], rest[int(late) :]
    listener = confine(directory, fds)
    for target in range(3):
        os.dup2(fds[target], target)
    send(sock, b"", listener)
    sock.close()

    compiled = load_compiled(fds[3], sources)
    os.closerange(3, max(listener, last_fd) + 1)
    if len(compiled) > 1:
        use_compiled(compiled)
    if home != PARENT_HOME:
        for key, value in HOME_VARIABLES.items():
            os.environ[key] = value.replace(PARENT_HOME, home)
    for pair in variables:
        key, _, value = pair.partition("=")
        os.environ[key] = value
    for hook in hooks:
        hook()
    sys.argv = argv
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[sys.orig_argv.index("-") :] = argv
    if HAS_SCRIPT_PATH:
        sys.path.insert(0, script_dir)
    return script, compiled


def run(script: str, compiled: Compiled) -> int:
    """Runs the script as the main module, and returns its exit status."""
    main = ModuleType("__main__")
    main.__dict__.update(
        __file__=script,
        __cached__=None,
        __builtins__=builtins,
        __annotations__={},
        __loader__=loaders.SourceFileLoader("__main__", script),
    )
    sys.modules["__main__"] = main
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
    """Ends as Python does, but without taking every object apart."""
    try:
        threading = sys.modules.get("threading")
        if threading and (_thread._count() or threading._threading_atexits):
            threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        FLUSH_C_STREAMS(None)
    finally:
        os._exit(status)


THIS_MODULE = sys.modules[__name__]  # kept alive once the bot has taken its name
PARENT_HOME = sys.argv[3]
HOME_VARIABLES = {
    key: value for key, value in os.environ.items() if PARENT_HOME in value
}

if __name__ == "__main__":
    VARIABLES: set[str] = set()
    stop_watching = watch_variables(VARIABLES)
    HOOKS = preload(sys.argv[4:])
    stop_watching()
    leave(run(*become_bot(serve(VARIABLES), HOOKS)))
