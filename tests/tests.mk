# The targets that test, check and measure. The top Makefile includes this.

.PHONY: test test-fast test-parallel test-unit test-cli test-cli-parallel test-cli-serial test-install \
        test-static test-layers test-browser test-peers test-runtimes test-sanitized test-sanitized-parallel \
        test-sanitized-serial test-asan-parallel test-tsan-parallel check check-format check-scripts \
        check-viewer check-layers check-tidy

UNIT_SOURCES := $(sort $(wildcard tests/unit/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(UNIT_SOURCES))

# Files, or directories of them.
CLI_TESTS := tests/cli
CLI_FILES := $(sort $(foreach path,$(CLI_TESTS),$(or $(wildcard $(path)/*.bats),$(path))))

# $(call tagged,TAG) lists the files that have TAG in a line "# bats file_tags=TAG,...".
tagged = $(shell grep -lE '^. bats file_tags=(.*[, ])?$1([, ]|$$)' $(CLI_FILES) </dev/null)

# Tests that record measure time and shares, so they run with nothing else running.
RECORDING_FILES := $(shell grep -lE '^load (.*/)?recording' $(CLI_FILES) </dev/null)
SERIAL_FILES := $(filter-out $(call tagged,parallel),$(RECORDING_FILES))
PARALLEL_FILES := $(filter-out $(SERIAL_FILES),$(CLI_FILES))

# A make that uses every CPU, unless the caller gave --jobs.
PARALLEL_MAKE = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,--jobs=$(shell nproc)) \
                --keep-going --output-sync --no-print-directory

# $(call in_two_phases,PARALLEL,SERIAL) makes the second target after the first, even if that failed.
in_two_phases = status=0; $(PARALLEL_MAKE) $1 || status=1; \
                $(MAKE) --no-print-directory $2 || status=1; exit $$status

# A compiler that a test runs would take bats' descriptors for the job server that MAKEFLAGS names.
BATS := env -u MAKEFLAGS -u MFLAGS bats --print-output-on-failure

test:
	+@$(call in_two_phases,test-parallel,test-cli-serial)

test-fast:
	+@$(PARALLEL_MAKE) CLI_TESTS='$(filter-out $(RECORDING_FILES),$(CLI_FILES))' \
	    test-cli-parallel test-unit test-findings test-layers

# The longest job comes first, so that it does not end up running alone.
test-parallel: test-browser test-cli-parallel test-install test-static test-unit test-findings test-layers

$(UNIT_TESTS): %: %.o $(CORE)
	$(LINK) -o $@ $^ -lcmocka $(LIBRARIES) $(LDLIBS)

test-unit: $(UNIT_TESTS)
	@status=0; for program in $^; do $$program || status=1; done; exit $$status

# After a change to src/diff/noise.c. The browser tests then fail until the viewer's test follows.
.PHONY: noise-vectors
noise-vectors: $(BUILD)/tests/unit/noise
	$< --print >$(BUILD)/noise-vectors.txt
	mv $(BUILD)/noise-vectors.txt tests/data/noise-vectors.txt

test-cli:
	+@$(call in_two_phases,test-cli-parallel,test-cli-serial)

# One job for each file.
CLI_JOBS := $(addprefix bats/,$(PARALLEL_FILES))
.PHONY: $(CLI_JOBS)

test-cli-parallel: $(CLI_JOBS)

$(CLI_JOBS): bats/%: $(BUILD)/fgraph
	FGRAPH=$(abspath $<) $(BATS) $*

test-cli-serial: $(BUILD)/fgraph
	$(if $(SERIAL_FILES),FGRAPH=$(abspath $<) $(BATS) $(SERIAL_FILES))

# The tests check a default build, so they can reuse this one's objects only if it is one.
IS_CUSTOM_BUILD = $(filter-out build,$(BUILD))$(filter-out file,$(origin CFLAGS))$(CPPFLAGS)$(SANITIZE)

test-install: $(OBJECTS)
	REUSE_OBJECTS=$(if $(IS_CUSTOM_BUILD),,1) $(BATS) tests/install/install.bats

test-static: $(BUILD)/fgraph $(BUILD)/fgraph-static
	FGRAPH=$(abspath $<) FGRAPH_STATIC=$(abspath $<)-static $(BATS) tests/install/static.bats

test-layers:
	$(BATS) tests/layers

# Other programs read what fgraph writes. Few machines have them, so make test leaves this out.
test-peers: $(BUILD)/fgraph
	FGRAPH=$(abspath $<) $(BATS) tests/peers

# The other versions of Python, Java and Node.js, which it installs from conda-forge.
test-runtimes: $(BUILD)/fgraph
	FGRAPH=$(abspath $<) tests/runtimes/run $(BUILD)/runtimes $(RUNTIMES)

HAS_NODE = test -d tests/node_modules && \
           node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' 2>/dev/null
HAS_BROWSER = { test -n "$$CHROMIUM$$FIREFOX" || command -v chromium || \
                command -v chromium-browser || command -v google-chrome; } >/dev/null
# CI installs all the tools and sets NO_SKIPS, so that a missing one is an error.
skip = echo 'SKIPPED: $1; tests/setup --tests installs what it can' $(if $(NO_SKIPS),; exit 1)

test-browser: $(BUILD)/fgraph
	@if $(HAS_NODE) && $(HAS_BROWSER); then cd tests && FGRAPH=$(abspath $<) npm test; \
	else $(call skip,the browser tests need Node.js 18 and Chromium); fi

# A sanitizer exits with 1 by default, which a test that expects an error would accept.
# -g1 is enough for the file and line in a report, and compiles faster than -g.
SANITIZED := CFLAGS='-O1 -g1 -fno-omit-frame-pointer' \
             ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
             TSAN_OPTIONS=exitcode=99:halt_on_error=1

ADDRESS_SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# Left out are the long tests that measure a share, a rate or a size on code that others reach too.
ASAN_MAKE = $(SANITIZED) $(MAKE) BUILD=$(BUILD)/asan SANITIZE='$(ADDRESS_SANITIZERS)' \
            CLI_TESTS='$(filter-out $(call tagged,unsanitized),$(CLI_FILES))' \
            UNIT_SOURCES='$(filter-out tests/unit/change.c,$(UNIT_SOURCES))'
TSAN_MAKE = $(SANITIZED) $(MAKE) BUILD=$(BUILD)/tsan SANITIZE=-fsanitize=thread CLI_TESTS='$(TSAN_FILES)'
TSAN_FILES = $(call tagged,tsan)

test-sanitized:
	+@$(call in_two_phases,test-sanitized-parallel,test-sanitized-serial)

test-sanitized-parallel: test-asan-parallel test-tsan-parallel

test-asan-parallel:
	+$(ASAN_MAKE) test-cli-parallel test-unit test-findings

test-tsan-parallel:
	+$(if $(TSAN_FILES),$(TSAN_MAKE) test-cli-parallel)

test-sanitized-serial:
	+$(ASAN_MAKE) test-cli-serial
	+$(if $(TSAN_FILES),$(TSAN_MAKE) test-cli-serial)

OWN_FILES = $(sort $(shell find $(wildcard src collapse render samples tests .ci) \
                        -name node_modules -prune -o -type f -print))
C_FILES = $(filter %.c %.h,$(OWN_FILES))
SCRIPTS = $(filter %.bats %.bash,$(OWN_FILES)) \
          $(shell awk 'FNR == 1 { if (/^\#!.*[\/ ](ba)?sh$$/) print FILENAME; nextfile }' $(OWN_FILES))

TIDY_STAMPS := $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))

check: check-format check-scripts check-viewer check-layers check-tidy

check-tidy: $(TIDY_STAMPS)

check-format:
	@clang-format --dry-run --Werror $(C_FILES)

check-scripts:
	shellcheck --external-sources --source-path=SCRIPTDIR $(SCRIPTS)

check-viewer:
	@if $(HAS_NODE); then cd tests && npm run check; \
	else $(call skip,checking the viewer needs Node.js 18); fi

check-layers: $(OBJECTS) $(STAND_INS)
	tests/layers/check $(BUILD)

# The analyzer's budget of states for each function. Most of its time goes to functions whose loops use
# up any budget. Clang's default of 225000 takes five times as long, and reaches hardly any more code.
TIDY_NODES ?= 30000

TIDY_FLAGS = $(if $(filter %.bpf.c,$<),$(BPF_FLAGS),$(DEFINES) $(INCLUDES))

# clang-tidy cannot write a dependency file, so the compiler does.
$(BUILD)/%.tidy: %.c .clang-tidy | $(SCHEMAS:=.h) $(BUILD)/syscalls.inc
	@mkdir -p $(@D)
	@echo clang-tidy $<
	@clang $(TIDY_FLAGS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
	@touch $@

include tests/fuzz/fuzz.mk tests/bench/bench.mk

-include $(UNIT_TESTS:=.d) $(TIDY_STAMPS:=.d)
