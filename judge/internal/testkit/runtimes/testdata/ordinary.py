import asyncio
import getpass
import importlib.util
import mimetypes
import multiprocessing
import os
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
from concurrent import futures
from multiprocessing import shared_memory


def files():
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy2("data.txt", folder)
        os.truncate(copy, 5)
        os.symlink("/usr", folder + "/link")
        shutil.copystat(folder + "/link", folder + "/link", follow_symlinks=False)
        database = sqlite3.connect(folder + "/db")
        database.executescript("create table t (n); insert into t values (7)")
        rows = database.execute("select n from t").fetchall()
        database.close()
        many = [os.open(copy, os.O_RDONLY) for _ in range(500)]
        read = os.read(many[-1], 9)
        for fd in many:
            os.close(fd)
    return read, rows, mimetypes.guess_type("a.html")[0]


def pools():
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.map(abs, [-1]) == [1]
    with multiprocessing.Manager() as manager:
        shared = list(manager.list([3]))
    memory = shared_memory.SharedMemory(create=True, size=8)
    memory.close()
    memory.unlink()
    with futures.ProcessPoolExecutor(1) as a, futures.ThreadPoolExecutor(2) as b:
        return shared, a.submit(abs, -4).result(), b.submit(abs, -5).result()


def children():
    timed_out = subprocess.call(["timeout", "0.05", "sleep", "9"])
    script = ["sh", "-c", "sleep 600 & echo; wait"]
    with subprocess.Popen(script, stdout=subprocess.PIPE, start_new_session=True) as p:
        p.stdout.readline()
        os.killpg(os.getpgid(p.pid), signal.SIGTERM)
        p.stdout.read()  # ends only when the grandchild has
    return timed_out, p.returncode


def timers():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    alarm = signal.sigwait([signal.SIGALRM])
    fired = threading.Event()
    threading.Timer(0.01, fired.set).start()
    return int(alarm), fired.wait()


async def sockets():
    path = os.path.join(tempfile.gettempdir(), "socket")
    server = await asyncio.start_unix_server(lambda _, w: w.write(b"hello\n"), path)
    reader, _ = await asyncio.open_unix_connection(path)
    child = await asyncio.create_subprocess_exec("true")
    named = server.sockets[0].getsockname() == path
    with socket.socket(socket.AF_UNIX) as a, socket.socket(socket.AF_UNIX) as b:
        a.bind(name := f"\0ordinary-{os.getpid()}")
        a.listen()
        b.connect(name)
    return await reader.readline(), named, await child.wait()


def inherited():
    soft = [
        resource.getrlimit(n)[0]
        for n in (resource.RLIMIT_STACK, resource.RLIMIT_NOFILE, resource.RLIMIT_AS)
    ]
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    return soft, oct(os.umask(0o22)), len(blocked), int(signal.getsignal(signal.SIGHUP))


if __name__ == "__main__":
    print(*inherited(), getpass.getuser())
    print(*timers())
    print(*files())
    print(*pools())
    print(*children())
    print(*asyncio.run(sockets()))
    if importlib.util.find_spec("joblib"):
        assert importlib.import_module("joblib").cpu_count() > 0
