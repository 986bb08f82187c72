# The benchmarks. Each runs whichever peers are on PATH, and those that need the corpus record it.

.PHONY: bench

BENCH ?= text perf-data viewer diff growth $(notdir $(wildcard tests/bench/merge tests/bench/record))
CORPUS ?= $(BUILD)/corpus

bench: $(BUILD)/fgraph
	@status=0; for name in $(BENCH); do \
	    FGRAPH=$(abspath $<) CORPUS=$(abspath $(CORPUS)) tests/bench/$$name || status=1; \
	done; exit $$status
