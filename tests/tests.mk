# The targets that test, check and measure. The top Makefile includes this.

.PHONY: test test-unit test-cli test-install test-browser test-peers test-sanitized check \
        check-format check-scripts check-viewer

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*.c)))
CLI_TESTS := tests/cli
THREADED_TESTS := tests/cli/threads.bats tests/cli/fleet.bats

test: test-unit test-cli test-findings test-install test-browser

$(UNIT_TESTS): %: %.o $(CORE)
	$(LINK) -o $@ $^ -lcmocka $(LIBRARIES) $(LDLIBS)

test-unit: $(UNIT_TESTS)
	@status=0; for program in $^; do $$program || status=1; done; exit $$status

test-cli: $(BUILD)/fgraph
	FGRAPH=$(abspath $<) bats --print-output-on-failure $(CLI_TESTS)

test-install:
	bats --print-output-on-failure tests/install

# Other programs read what fgraph writes. Few machines have them, so make test leaves this out.
test-peers: $(BUILD)/fgraph
	FGRAPH=$(abspath $<) bats --print-output-on-failure tests/peers

HAS_NODE = test -d tests/node_modules && \
           node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' 2>/dev/null
HAS_BROWSER = { test -n "$$CHROMIUM$$FIREFOX" || command -v chromium || \
                command -v chromium-browser || command -v google-chrome; } >/dev/null
# CI has all the tools, so there a skip would hide a fault.
skip = echo 'SKIPPED: $1; tests/setup --tests installs what it can' $(if $(NO_SKIPS),; exit 1)

test-browser: $(BUILD)/fgraph
	@if $(HAS_NODE) && $(HAS_BROWSER); then cd tests && FGRAPH=$(abspath $<) npm test; \
	else $(call skip,the browser tests need Node.js 18 and Chromium); fi

# A sanitizer's usual status is 1, which a test of an error would take for success.
SANITIZED := CFLAGS='-O1 -g -fno-omit-frame-pointer' \
             ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
             TSAN_OPTIONS=exitcode=99:halt_on_error=1

ADDRESS_SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

test-sanitized:
	$(SANITIZED) $(MAKE) BUILD=$(BUILD)/asan test-unit test-cli test-findings \
	    SANITIZE='$(ADDRESS_SANITIZERS)'
	$(SANITIZED) $(MAKE) BUILD=$(BUILD)/tsan test-cli CLI_TESTS='$(THREADED_TESTS)' \
	    SANITIZE=-fsanitize=thread

OWN_FILES = $(sort $(shell find $(wildcard src collapse render samples tests .ci) \
                        -name node_modules -prune -o -type f -print))
C_FILES = $(filter %.c %.h,$(OWN_FILES))
SCRIPTS = $(filter %.bats %.bash,$(OWN_FILES)) \
          $(shell awk 'FNR == 1 { if (/^\#!.*[\/ ](ba)?sh$$/) print FILENAME; nextfile }' $(OWN_FILES))

check: check-format check-scripts check-viewer $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))

check-format:
	@clang-format --dry-run --Werror $(C_FILES)

check-scripts:
	shellcheck --external-sources --source-path=SCRIPTDIR $(SCRIPTS)

check-viewer:
	@if $(HAS_NODE); then cd tests && npm run check; \
	else $(call skip,checking the viewer needs Node.js 18); fi

$(BUILD)/%.tidy: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(SCHEMAS:=.h)
	@mkdir -p $(@D)
	@echo clang-tidy $<
	@clang-tidy --quiet $< -- $(DEFINES) $(INCLUDES) -fno-caret-diagnostics
	@touch $@

include tests/fuzz/fuzz.mk tests/bench/bench.mk

-include $(UNIT_TESTS:=.d)
