"""A small web service, for the README's picture. Run it with: gunicorn app:app"""

import json
import zlib

import numpy
from flask import Flask

app = Flask(__name__)


def load_readings():
    with open("/dev/urandom", "rb") as source:
        return numpy.frombuffer(source.read(200_000), dtype=numpy.uint32)


def summarize(readings):
    return numpy.sort(readings)[::50].tolist()


def format_rows(values):
    return [{"rank": rank, "value": f"{value:,}"} for rank, value in enumerate(values)]


@app.route("/report")
def report():
    return zlib.compress(json.dumps(format_rows(summarize(load_readings()))).encode(), 1)
