"""Merges the profiles that LIST names with Spark's pipe, and writes one pprof profile.

    spark-submit with-spark.py LIST all.pb.gz [OPTION...]

Each executor needs fgraph on the driver's PATH, and must see the files under the listed names. The
options say how fgraph is to read them. BATCH is the number of files in one task.
"""

import base64
import math
import os
import shlex
import sys
from pathlib import Path

from pyspark import SparkContext

# A pipe carries lines, so each step prints its profile as one line of base64.
MAP = 'fgraph collapse --files-from - --format pprof "$@" | base64 --wrap 0'
REDUCE = """
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    split --lines 1 --filter 'base64 --decode >"$FILE"' - "$work/"
    find "$work" -type f | fgraph collapse --quiet --files-from - --format pprof | base64 --wrap 0
"""


def through(rdd, script, arguments=()):
    command = shlex.join(["bash", "-e", "-o", "pipefail", "-c", script, "step", *arguments])
    return rdd.pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)


def main(listing, output, *options):
    paths = [path for path in Path(listing).read_text().splitlines() if path]
    if not paths:
        sys.exit(f"{listing}: it lists no files")
    tasks = math.ceil(len(paths) / int(os.environ.get("BATCH", "100")))
    with SparkContext(appName="fgraph") as spark:
        batches = spark.parallelize(range(tasks), tasks).flatMap(lambda task: paths[task::tasks])
        parts = through(batches, MAP, options)
        [merged] = through(parts.repartition(1), REDUCE).collect()
    Path(output).write_bytes(base64.b64decode(merged))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
