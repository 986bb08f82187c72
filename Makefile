# Everything that is built goes under $(BUILD). docs/architecture.md lists the targets.

VERSION := 0.1.0
BUILD ?= build

CFLAGS ?= -O2 -g

# Debian's hardening. The user's flags come later on each command line, so they can override it.
# _FORTIFY_SOURCE needs optimisation, hides calls from the sanitizers, and must not be defined twice.
IS_OPTIMISED = $(filter-out -O0,$(lastword $(filter -O%,$(CFLAGS))))
HARDENING = -fPIE -fstack-protector-strong -Werror=format-security \
            $(if $(SANITIZE)$(findstring FORTIFY,$(CPPFLAGS) $(CFLAGS)),,$(if $(IS_OPTIMISED),-D_FORTIFY_SOURCE=2))
LINK_HARDENING := -pie -Wl,-z,relro,-z,now

# Constants are enums here, also in arithmetic with doubles, which newer clang's -Wconversion reports.
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror) \
            $(if $(findstring clang,$(CC)),-Wno-enum-float-conversion)
INCLUDES := -Isrc -I. -isystem $(BUILD) \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libxml-2.0 libtraceevent 2>/dev/null))
DEFINES := -std=c11 -D_GNU_SOURCE -DFG_VERSION='"$(VERSION)"' -DFG_BUILD='"$(BUILD)"'
COMPILE = $(CC) $(DEFINES) $(INCLUDES) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) $(SANITIZE) -pthread
LINK = $(CC) $(LINK_HARDENING) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -pthread
LIBRARIES := -lxml2 -lz -ldw -lelf -liberty -lzstd -llzma -ltraceevent -ljson-c -lprotobuf-c \
             -lcapstone -lbpf -lncursesw -ltinfo -lresolv -lm

# A header of each library, and the Debian package that has it.
REQUIREMENTS := stdio.h:libc6-dev libxml/xmlwriter.h:libxml2-dev zlib.h:zlib1g-dev \
                gelf.h:libelf-dev elfutils/libdwfl.h:libdw-dev libiberty/demangle.h:libiberty-dev \
                zstd.h:libzstd-dev lzma.h:liblzma-dev traceevent/event-parse.h:libtraceevent-dev \
                xxhash.h:libxxhash-dev json-c/json.h:libjson-c-dev \
                protobuf-c/protobuf-c.h:libprotobuf-c-dev capstone/capstone.h:libcapstone-dev \
                bpf/libbpf.h:libbpf-dev curses.h:libncurses-dev

PRELOAD_SOURCES := $(sort $(wildcard src/record/preload/library/*.c))
SOURCES := $(filter-out $(PRELOAD_SOURCES) src/packaging/% %.bpf.c,$(sort $(shell find src collapse render -name '*.c')))
BPF_SOURCES := $(sort $(shell find src -name '*.bpf.c'))
SCHEMAS := $(patsubst src/%.proto,$(BUILD)/%.pb-c,$(wildcard src/*/*.proto))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(SCHEMAS:=.o)
CORE := $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fgraph

$(BUILD)/fgraph: $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/%.o: %.c | $(BUILD)/requirements $(SCHEMAS:=.h)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# A BPF program is embedded by the C file of the same name. The kernel's headers need the machine's asm/.
BPF_CC ?= clang
BPF_FLAGS := -target bpf -O2 -g -std=gnu11 -Isrc -idirafter /usr/include/$(shell $(CC) -print-multiarch) \
             -ffreestanding -fdebug-prefix-map=$(CURDIR)=.

$(BPF_SOURCES:%.c=$(BUILD)/%.o): $(BUILD)/%.o: %.c | $(BUILD)/requirements
	@mkdir -p $(@D)
	$(BPF_CC) $(BPF_FLAGS) -Wall $(if $(WERROR),-Werror) -MMD -MP -c -o $@ $<

$(BPF_SOURCES:%.bpf.c=$(BUILD)/%.o): %.o: %.bpf.o

# The names of the system calls, by number.
$(BUILD)/syscalls.inc: | $(BUILD)/requirements
	echo '#include <asm/unistd.h>' | $(CC) -E -dM - | \
	    sed -n 's/^#define __NR_\([a-z0-9_]*\) \([0-9]*\)$$/[\2] = "\1",/p' >$@

$(BUILD)/src/record/bpf/timed.o: $(BUILD)/syscalls.inc

# The library that --alloc preloads runs in other programs, with whichever libc they have. So it takes
# none of the user's flags, and no symbol versions. glibc before 2.34 has dlsym only in libdl.
PRELOAD_OBJECTS := $(PRELOAD_SOURCES:%.c=$(BUILD)/%.o)
PRELOAD_FLAGS := -O2 -fPIC -ffreestanding -fvisibility=hidden -ftls-model=initial-exec \
                 -fno-omit-frame-pointer -fasynchronous-unwind-tables -fno-stack-protector -U_FORTIFY_SOURCE

$(PRELOAD_OBJECTS): $(BUILD)/%.o: %.c | $(BUILD)/requirements
	@mkdir -p $(@D)
	$(CC) $(DEFINES) -Isrc $(WARNINGS) $(PRELOAD_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/fgraph-heap.so: $(PRELOAD_OBJECTS)
	$(CC) -shared -nostdlib -s -Wl,-z,relro,-z,now,-z,noexecstack,-z,separate-code,--hash-style=both,--build-id \
	    -o $@ $^ -Wl,--no-as-needed -l:libdl.so.2

$(BUILD)/src/record/preload/install.o: $(BUILD)/fgraph-heap.so

# A terminal's description, for machines that have none.
$(BUILD)/%.terminfo: | $(BUILD)/requirements
	description=$$(infocmp -0 -q -Q2 $*) && printf %s "$$description" >$@

$(BUILD)/src/tui/terminal.o: $(BUILD)/xterm-256color.terminfo

# protobuf-c is dropping its own command for a plugin of protoc, which Debian packages apart.
PROTOC ?= $(if $(shell command -v protoc-c),protoc-c,protoc)

$(BUILD)/%.pb-c.c $(BUILD)/%.pb-c.h: src/%.proto | $(BUILD)/requirements
	$(PROTOC) -Isrc --c_out=$(BUILD) $<

$(BUILD)/%.pb-c.o: $(BUILD)/%.pb-c.c
	$(COMPILE) -w -c -o $@ $<

$(BUILD)/requirements: Makefile
	@missing=; command -v pkg-config >/dev/null || missing=' pkg-config'; \
	command -v $(PROTOC) >/dev/null || missing="$$missing protobuf-c-compiler"; \
	command -v $(BPF_CC) >/dev/null || missing="$$missing clang"; \
	command -v esbuild >/dev/null || missing="$$missing esbuild"; \
	for pair in $(REQUIREMENTS); do \
	    echo "#include <$${pair%:*}>" | $(CC) $(INCLUDES) $(CPPFLAGS) -E - >/dev/null 2>&1 || \
	        { echo "missing <$${pair%:*}>, of $${pair#*:}" >&2; missing="$$missing $${pair#*:}"; }; \
	done; \
	test -z "$$missing" || { echo "On Debian or Ubuntu: sudo apt-get install$$missing" >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

# Every SVG carries the viewer, so its modules are joined, minified and compressed. The loader unpacks them.
MINIFY := esbuild --minify --log-level=warning

$(BUILD)/viewer.js: $(wildcard render/viewer/*.js render/viewer/*/*.js) | $(BUILD)/requirements
	$(MINIFY) --bundle --charset=utf8 --banner:js="'use strict';" --outfile=$@ render/viewer/main.js

$(BUILD)/viewer.js.gz: $(BUILD)/viewer.js
	gzip -9 --no-name <$< >$@

$(BUILD)/loader.js: render/viewer/loader.js | $(BUILD)/requirements
	$(MINIFY) --bundle --outfile=$@ $<

$(BUILD)/viewer.css: $(sort $(wildcard render/viewer/interface/*.css)) | $(BUILD)/requirements
	cat $^ | $(MINIFY) --loader=css >$@

# The compiler takes generated headers for system ones, and leaves them out of the dependencies.
$(filter $(BUILD)/collapse/format/pprof/% %/export/pprof.o,$(OBJECTS)): $(SCHEMAS:=.h)

$(BUILD)/render/svg/embedded.o: $(BUILD)/viewer.js.gz $(BUILD)/loader.js $(BUILD)/viewer.css

clean:
	rm -rf $(BUILD)

include src/packaging/packaging.mk samples/samples.mk tests/tests.mk

-include $(OBJECTS:.o=.d) $(PRELOAD_OBJECTS:.o=.d) $(BPF_SOURCES:%.c=$(BUILD)/%.d)
