# Graphs of the bundled recordings: whole ones to open, and small static ones for the manual.

.PHONY: demo pictures screenshot

# $(call draw,DIRECTORY,OPTIONS)
define draw
$< render samples/fgraph.data --title 'fgraph, profiled by itself' $2 -o $1/flame.svg
$< render samples/python.data --title 'A Flask service, with NumPy and the kernel on top' \
    --skip-after 'Flask.wsgi_app (app.py)' --focus wsgi_app $2 -o $1/python.svg
$< diff samples/service-before.data samples/service-after.data $2 -o $1/diff.svg
$< heatmap samples/stall-cpu.data $2 -o $1/stall.svg
$< heatmap samples/stall-waits.data $2 -o $1/waits.svg
$< render --off-cpu samples/stall-waits.data $2 -o $1/off-cpu.svg
endef

DEMO := $(BUILD)/demo

demo: $(BUILD)/fgraph
	@mkdir -p $(DEMO)
	$(call draw,$(DEMO),--quiet)
	@printf '\nOpen these in a browser:\n'
	@printf '  %-32s $(abspath $(DEMO))/%s.svg\n' \
	    'a flame graph' flame \
	    'a Python web service' python \
	    'what changed between two runs' diff \
	    'a heat map of CPU time' stall \
	    'a heat map of waits' waits \
	    'where the threads waited' off-cpu

pictures: $(BUILD)/fgraph
	$(call draw,samples,--quiet --no-javascript --minwidth 1.5)

# The README's picture of the viewer. Unlike the other pictures, it needs Node.js and Chromium.
screenshot: $(BUILD)/fgraph
	$< render samples/fgraph.data --title 'fgraph, profiled by itself' --no-inline --quiet \
	    -o $(BUILD)/screenshot.svg
	node samples/screenshot.mjs $(BUILD)/screenshot.svg samples/viewer.png
