import os
import pathlib
import shutil
import subprocess
import sys

folder = pathlib.Path(f"/tmp/ordinary-{os.urandom(8).hex()}")
(folder / "a").mkdir(parents=True)
(folder / "a/note").write_text("kept")
(folder / "a/note").rename(folder / "note")
(folder / "note").chmod(0o600)
(folder / "link").symlink_to("note")
print(sorted(os.listdir(folder)), os.readlink(folder / "link"))
print(subprocess.getoutput(f"cat {folder}/link"), (folder / "note").stat().st_size)
shutil.rmtree(folder)
print(folder.exists(), os.access("/tmp", os.W_OK))
child = "print(open('/proc/self/status').read(5))"
sys.exit(subprocess.call([sys.executable, "-c", child]))
