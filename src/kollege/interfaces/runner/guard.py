"""A script that leads a command's process group, and kills the group once the runner is gone.

Its standard input is a pipe that only the runner holds open, so it ends however the runner does, SIGKILL included.
"""

import os
import shutil
import signal
import sys

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.stdin.read()
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
