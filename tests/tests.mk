# The targets that test, check and measure. The top Makefile includes this.

.PHONY: test

test: $(BUILD)/fgraph
	FGRAPH=$(abspath $<) bats tests/cli
