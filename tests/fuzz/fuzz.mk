# Fuzzing, and replaying the inputs that it has found. Each is kept as findings/TARGET/NAME.

.PHONY: fuzz fuzzer test-findings

FUZZ ?= any perf perf-script folded folded-diff values bpftrace bpftrace-json bcc bcc-histogram dtrace \
        systemtap jstack jstack-json gdb jfr cpuprofile trace-event firefox speedscope pprof svg svg-data \
        perf-map jitdump kallsyms elf unwind nameattr palette runtime-tables
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_CFLAGS ?= -O1 -g -fno-omit-frame-pointer

FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_OBJECTS := $(patsubst %,$(BUILD)/tests/fuzz/%.o,targets commands binaries fgraph_main) \
                $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))

$(BUILD)/tests/fuzz/fgraph_main.o: $(BUILD)/src/cli/main.o
	@mkdir -p $(@D)
	objcopy --redefine-sym main=fgraph_main $< $@

$(BUILD)/tests/fuzz/replay: %: %.o $(FUZZ_OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/tests/fuzz/libfuzzer: %: %.o $(FUZZ_OBJECTS)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES) $(LDLIBS)

fuzzer:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' \
	    SANITIZE='$(ADDRESS_SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZ_BUILD)/tests/fuzz/libfuzzer

fuzz: fuzzer $(BUILD)/fgraph
	FGRAPH=$(abspath $(BUILD)/fgraph) tests/fuzz/make-seeds $(FUZZ_BUILD)
	tests/fuzz/run $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ)

test-findings: $(BUILD)/tests/fuzz/replay
	REPLAY=$(abspath $<) $(BATS) tests/fuzz/findings.bats

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
