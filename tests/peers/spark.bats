# The recipe for Spark, in local mode. It needs pyspark and Java.

load ../cli/common
load ../cli/fleet.bash

spark() {
  BATCH=4 SPARK_LOCAL_IP=127.0.0.1 spark-submit --master 'local[2]' --conf spark.ui.enabled=false \
    "$ROOT/samples/fleet/with-spark.py" "$@"
}

@test "Spark gives the bytes of one process" {
  needs spark-submit
  put_fgraph_on_path
  fleet 3 >list
  spark list got --group-by file
  fgraph collapse -q --group-by file --files-from list --format pprof | cmp - got
}

@test "Spark fails, with no output, if one task does" {
  needs spark-submit
  put_fgraph_on_path
  { fleet 1 && echo missing; } >list
  run ! spark list got
  has 'missing: cannot open it' <<<"$output"
  [[ ! -e got ]]
}
