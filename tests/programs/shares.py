"""Spends known shares of its CPU time in three functions. Usage: shares.py MODE SECONDS"""

import gc
import os
import sys
import threading
import time
import zlib


def spin(count):
    total = 0
    for i in range(count):
        total += i * i % 7
    return total


def half(count):
    return spin(5 * count)


class Order:
    def place(self, count):
        return spin(3 * count)


def fifth(count):
    # sorted() is C, and calls back into Python.
    return sorted([2 * count], key=spin)


def shares():
    # Rounds of one length could fall into step with the samples.
    count = 500 + time.monotonic_ns() % 1009
    half(count)
    Order().place(count)
    fifth(count)


def compute():
    return spin(8000)


def nap():
    time.sleep(0.001)


def naps():
    compute()
    nap()


def compress(data=os.urandom(1 << 16)):
    zlib.compress(data)


def cycles(kept=[]):
    kept[:] = kept or [[i] for i in range(200000)]
    gc.collect()


def größe():
    return spin(1000)


def reused(names=iter(range(1 << 60))):
    """Frees each function before it makes the next, so that they share addresses."""
    name, count = (("odd", 30000), ("even", 10000))[next(names) % 2]
    scope = {"spin": spin}
    exec(compile(f"def {name}():\n    spin({count})", name + ".py", "exec"), scope)
    scope.pop(name)()


def recurse(depth=300, count=20000):
    return recurse(depth - 1, count) if depth else spin(count)


def abyss():
    sys.setrecursionlimit(3000)
    recurse(2000, 2000000)


def left(count):
    return spin(count)


def right(count):
    return spin(count)


def via_left():
    sorted([1000], key=left)


def via_right():
    sorted([1000], key=right)


def callbacks():
    """Each spin() has its frame at the same address, under a different caller."""
    via_left()
    via_right()


def nested(depth=400):
    """Each level has a call of the evaluator, so the C stack is deeper than its copy."""
    return list(map(nested, [depth - 1])) if depth else spin(2000000)


def worker():
    spin(100000)


def threads():
    thread = threading.Thread(target=worker)
    thread.start()
    thread.join()


def ask():
    os.getppid()


def asks():
    threads()
    ask()


def forks():
    if not os.fork():
        for _ in range(10):
            worker()
        os._exit(0)
    os.wait()


def allocate():
    return bytes(1 << 16) + b"x"


def blocks():
    allocate()
    spin(5000)


def main():
    work, end = globals()[sys.argv[1]], time.monotonic() + float(sys.argv[2])
    while time.monotonic() < end:
        work()


main()
