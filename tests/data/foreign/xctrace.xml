<?xml version="1.0"?>
<trace-query-result>
<node><schema name="time-profile"/></node>
</trace-query-result>
