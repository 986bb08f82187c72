# The benchmarks. Each runs whichever peers are on PATH, and those that need the corpus record it.

.PHONY: bench

BENCH ?= text perf-data viewer diff growth unwinding overhead waits allocations agreement soak terminal annotate $(notdir $(wildcard tests/bench/merge tests/bench/record))
CORPUS ?= $(BUILD)/corpus

$(BUILD)/tests/bench/replay: %: %.o $(CORE)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

bench: $(BUILD)/fgraph $(BUILD)/tests/bench/replay
	@status=0; for name in $(BENCH); do \
	    FGRAPH=$(abspath $<) CORPUS=$(abspath $(CORPUS)) tests/bench/$$name || status=1; \
	done; exit $$status

-include $(BUILD)/tests/bench/replay.d
