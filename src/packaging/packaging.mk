# Installing, the Debian package and the static program. fgraph prints its own manual page and completions.

.PHONY: install uninstall deb static

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/fgraph
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions

PRINTED := $(addprefix $(BUILD)/,man-page bash-completion zsh-completion)

all: $(PRINTED)

$(PRINTED): $(BUILD)/fgraph
	$< --$(@F) >$@

install: all
	install -D -m 755 $(BUILD)/fgraph '$(DESTDIR)$(BINDIR)/fgraph'
	install -D -m 644 $(BUILD)/man-page '$(DESTDIR)$(MANDIR)/man1/fgraph.1'
	install -D -m 644 $(BUILD)/bash-completion '$(DESTDIR)$(BASH_COMPLETIONS)/fgraph'
	install -D -m 644 $(BUILD)/zsh-completion '$(DESTDIR)$(ZSH_COMPLETIONS)/_fgraph'
	install -D -m 644 src/packaging/fgraph.service '$(DESTDIR)$(DOCDIR)/examples/fgraph.service'

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/fgraph' '$(DESTDIR)$(MANDIR)/man1/fgraph.1' \
	    '$(DESTDIR)$(BASH_COMPLETIONS)/fgraph' '$(DESTDIR)$(ZSH_COMPLETIONS)/_fgraph' \
	    '$(DESTDIR)$(DOCDIR)/examples/fgraph.service'

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/fgraph PREFIX=/usr \
	    ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	src/packaging/make-deb $(VERSION) $(BUILD)/deb $(BUILD)

# The same objects in one file that needs no library. src/packaging/static.c says what is left out.
STAND_INS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/packaging/*.c))
WRAPPED := dlopen dlerror iconv_open getaddrinfo gethostbyname

static: $(BUILD)/fgraph-static

# An archive does not name the libraries that it needs, so they follow it again.
$(BUILD)/fgraph-static: $(OBJECTS) $(STAND_INS)
	$(filter-out -pie,$(LINK)) -static-pie -s -Wl,--gc-sections $(if $(WERROR),-Xlinker --fatal-warnings) \
	    $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(LIBRARIES) -lelf -lzstd -lbz2 -lz $(LDLIBS)
