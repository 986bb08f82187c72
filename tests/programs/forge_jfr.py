"""Writes a small JFR file to standard output: forge_jfr.py CASE...

Each case is one chunk. Its ids and the order of its fields are not those of any JDK.
"""
import struct
import sys

START = 1773483365 * 10**9  # 2026-03-14 10:16:05 UTC


def number(value):
    value &= 2**64 - 1
    low = []
    while value >= 0x80 and len(low) < 8:
        low.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(low + [value])


def numbers(*values):
    return b"".join(map(number, values))


def utf8(text):
    return b"\3" + number(len(text.encode())) + text.encode()


def utf16(text):
    units = memoryview(text.encode("utf-16")[2:]).cast("H")
    return b"\4" + numbers(len(units), *units)


def array(items):
    return number(len(items)) + b"".join(items)


# A field is NAME:TYPE. A * after the type makes it a constant's key, and [] an array.
STRING = "java.lang.String"
EVENT = "stackTrace:Trace* startTime:long eventThread:Thread*"
TYPES = {
    "long": "", "int": "", "boolean": "", "double": "", STRING: "",
    "Symbol": f"string:{STRING}",
    "Class": "name:Symbol*",
    "Method": "descriptor:Symbol* name:Symbol* type:Class*",
    "Frame": f"type:{STRING}* lineNumber:int method:Method*",
    "Trace": "frames:Frame[] truncated:boolean",
    "Thread": f"osThreadId:long javaName:{STRING}",
    "Extra": "weights:double[]",
    "jdk.ExecutionSample": f"extra:Extra {EVENT}",
    "jdk.JavaMonitorEnter": f"{EVENT} duration:long monitorClass:Class*",
    "jdk.ObjectAllocationSample": f"{EVENT} weight:long objectClass:Class*",
    "profiler.WallClockSample": f"{EVENT} samples:int timeSpan:long",
    "jdk.DataLoss": "amount:long",
    "app.Order": EVENT,
}
IDS = {name: 500 - index for index, name in enumerate(TYPES)}
SYMBOLS = ["app/Main", "main", "work", "([Ljava/lang/String;)V", "[[I"]


def event(type_id, body):
    body = number(type_id) + body
    size = len(body) + 4
    return bytes([size & 0x7F | 0x80, size >> 7 & 0x7F | 0x80, size >> 14 & 0x7F | 0x80, size >> 21]) + body


def metadata(types):
    strings = {}

    def index(text):
        return number(strings.setdefault(str(text), len(strings)))

    def element(tag, attributes, children=()):
        return index(tag) + array([index(k) + index(v) for k, v in attributes.items()]) + array(children)

    def field(text):
        name, kind = text.split(":")
        return element("field", {"name": name, "class": IDS[kind.rstrip("*[]")],
                                 "constantPool": str("*" in kind).lower(), "dimension": kind.count("[")})

    classes = [element("class", {"name": name, "id": IDS[name]}, [field(f) for f in fields.split()])
               for name, fields in types.items()]
    root = element("root", {}, [element("metadata", {}, classes), element("region", {"gmtOffset": -18000000})])
    return event(0, numbers(0, 0, 1) + array([utf8(text) for text in strings]) + root)


def constants(depth, threads):
    main, work = numbers(0, 3, 0), numbers(0, 7, 1)
    names = [utf8("main"), utf16("w\U0001f525"), b"\5\2\xe9t", b"\2\2"] + [utf8(f"t{n}") for n in range(threads)]
    pools = {
        STRING: [utf8("Interpreted"), utf8("Inlined"), utf8("pooled")],
        "Symbol": [utf8(text) for text in SYMBOLS],
        "Class": [numbers(0), numbers(4)],
        "Method": [numbers(3, 1, 0), numbers(3, 2, 0)],
        "Trace": [array([work] * depth + [main]) + b"\0",
                  array([numbers(1, -1, 1), main]) + b"\0",
                  array([numbers(0, 1, 99)]) + b"\1"],
        "Thread": [number(100 + n) + name for n, name in enumerate(names)],
    }
    return event(1, numbers(0, 0, 0, 0) + array([
        number(IDS[name]) + array([number(key) + value for key, value in enumerate(values)])
        for name, values in pools.items()]))


def chunk(events, start=START, depth=1, threads=0, **types):
    """A tick is a millisecond, and the chunk lasts 10 seconds."""
    body = b"".join(events) + constants(depth, threads)
    tail = metadata({**TYPES, **types})
    header = struct.pack(">4s2H7QI", b"FLR", 2, 1, 68 + len(body) + len(tail), 0, 68 + len(body),
                         start, 10 * 10**9, 5000, 1000, 1)
    return header + body + tail


def timed(kind, trace, second, thread=0, *more):
    return event(IDS[kind], numbers(trace, 5000 + 1000 * second, thread, *more))


def sample(trace, second, thread=0):
    return event(IDS["jdk.ExecutionSample"], array([bytes(8)]) + numbers(trace, 5000 + 1000 * second, thread))


CASES = {
    "samples": lambda: chunk([sample(0, 1), sample(0, 2), sample(1, 7), timed("app.Order", 0, 1)]),
    "earlier": lambda: chunk([sample(0, 1)], start=START - 60 * 10**9),
    "names": lambda: chunk([sample(0, 1, thread) for thread in range(4)]),
    "missing": lambda: chunk([sample(2, 1), sample(99, 1), event(77, b""), event(IDS["jdk.DataLoss"], number(2048))]),
    "locks": lambda: chunk([timed("jdk.JavaMonitorEnter", 0, second, 0, 1000 * second, 0) for second in (1, 4)]),
    "allocations": lambda: chunk([timed("jdk.ObjectAllocationSample", 0, 0, 0, 3000, 1),
                                  timed("jdk.ObjectAllocationSample", 0, 2, 0, 1000, 1)]),
    "batch": lambda: chunk([timed("profiler.WallClockSample", 0, 1, 0, 5, 4000)]),
    "huge-batch": lambda: chunk([timed("profiler.WallClockSample", 0, 1, 0, 2**31 - 1, 4000)]),
    "idle": lambda: chunk([]),
    "cycle": lambda: chunk([sample(0, 1)], Extra="extra:Extra"),
    "empty-items": lambda: chunk([sample(0, 1)], Extra="items:app.Order[]", **{"app.Order": ""}),
    "deep": lambda: chunk([sample(0, 1)], depth=10**6),
    "shared": lambda: chunk([sample(0, 1, thread) for thread in range(2000)], depth=2000, threads=2000),
}

for case in sys.argv[1:]:
    sys.stdout.buffer.write(CASES[case]())
