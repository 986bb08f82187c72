"""Prints a small profile that stands for a huge one: expanding.py KIND SIZE."""

import base64
import gzip
import sys
import zlib


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def whole(field, number):
    return varint(field << 3) + varint(number)


def nested(field, body):
    return varint(field << 3 | 2) + varint(len(body)) + body


def pprof(body, name=b"f"):
    """Location 1 has 1,000 inlined calls of the function `name`, which is string 3."""
    strings = b"".join(nested(6, text) for text in (b"", b"samples", b"count", name))
    tables = nested(5, whole(1, 1) + whole(2, 3)) + location(1, 1000)
    return gzip.compress(nested(1, whole(1, 1) + whole(2, 2)) + strings + tables + body, 6)


def location(number, calls):
    return nested(4, whole(1, number) + nested(4, whole(1, 1)) * calls)


def sample(locations):
    return nested(2, nested(1, locations) + nested(2, b"\1"))


def branch(number):
    """A sample of almost a million frames, on a root of its own."""
    function = nested(5, whole(1, number) + whole(2, number + 2)) + nested(6, b"g%d" % number)
    root = nested(4, whole(1, number) + nested(4, whole(1, number)))
    return function + root + sample(b"\1" * 999 + varint(number))


def svg(shape, nodes, weights, names=(b"a", b"b"), **sections):
    sections.update(
        names=varint(len(names) + 1) + b"\0" + b"".join(varint(len(n)) + n for n in names),
        frames=varint(len(names) + 1)
        + b"".join(varint(i) + b"\0\0\0" for i in range(len(names) + 1)),
        shape=varint(len(shape) + 1) + b"\0" + shape,
        nodes=b"\0" + nodes,
        weights=b"\0" + weights,
    )
    text = b"".join(
        b"<section name='%s'>%s</section>" % (name.encode(), base64.b64encode(zlib.compress(data)))
        for name, data in sections.items()
    )
    return b"<svg><profile xmlns='urn:fgraph:profile' version='1'>%s</profile></svg>" % text


def timeline(size, node):
    return varint(size) + b"\1" * size + varint(node) * size + b"\1" * size


def speedscope(samples):
    head = b'{"shared": {"frames": [{"name": "a"}]}, "profiles": [{"type": "sampled", '
    return gzip.compress(head + b'"samples": [%s], "weights": [1]}]}' % samples, 6)


KINDS = {
    "pprof-deep": lambda size: pprof(sample(b"\1" * size)),
    "pprof-wide": lambda size: pprof(b"".join(branch(i + 2) for i in range(size))),
    "pprof-repeated": lambda size: pprof(sample(b"\1" * 1000) * size),
    "pprof-locations": lambda size: pprof(nested(4, b"") * size + sample(b"\1")),
    "pprof-name": lambda size: pprof(sample(b"\1"), b"x" * size),
    "pprof-warnings": lambda size: pprof(
        sample(b"\1") + nested(13, b"\3" * size), b"#fgraph warning=" + b"x" * 100000
    ),
    "svg-chain": lambda size: svg(b"\0" * size, b"\1" * size, b"\1" * size),
    "svg-comb": lambda size: svg(b"\0" + b"\0\1" * size, b"\1" + b"\2\1" * size, b"\0\1" * size + b"\0"),
    "svg-distinct": lambda size: svg(
        b"\0" * size,
        b"".join(varint(i + 1) for i in range(size)),
        b"\1" * size,
        [b"f%d" % i for i in range(size)],
    ),
    "svg-timeline": lambda size: svg(b"\0", b"\1", b"\1", timeline=timeline(size, 1)),
    "svg-chart": lambda size: svg(
        b"\0" * size, b"\1" * size, b"\0" * (size - 1) + varint(size), timeline=timeline(size, size)
    ),
    "speedscope-deep": lambda size: speedscope(b"[" + b"0," * (size - 1) + b"0]"),
}

sys.stdout.buffer.write(KINDS[sys.argv[1]](int(sys.argv[2])))
