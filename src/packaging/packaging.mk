# Installing, and the Debian package. The program prints its own manual page and completions.

.PHONY: install uninstall deb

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
