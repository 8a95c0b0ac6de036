"""Takes agy's place on the pipe: joins its input and output to the socket agy.sock in the home folder."""

import os
import socket
import sys
import threading

if "--version" in sys.argv:
    print("1.5.23")
    sys.exit()

os.chdir(os.environ["HOME"])  # a socket's path has to be short
benchmark = socket.socket(socket.AF_UNIX)
benchmark.connect("agy.sock")


def pass_on():
    while data := benchmark.recv(1 << 16):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


threading.Thread(target=pass_on, daemon=True).start()
while data := os.read(0, 1 << 16):
    benchmark.sendall(data)
os._exit(0)
