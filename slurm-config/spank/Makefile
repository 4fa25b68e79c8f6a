# Needs the headers of the Slurm release that will load the plugin: libslurm-dev, slurm-devel, or CPPFLAGS=-I....
CFLAGS ?= -O2 -Wall -Wextra -Wno-unused-parameter
LIBDIR ?= /usr/local/lib/ephio

ephio.so: ephio.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -fPIC -shared $(LDFLAGS) -o $@ $<

install: ephio.so
	install -D -m 644 $< $(DESTDIR)$(LIBDIR)/$<

clean:
	rm -f ephio.so

.PHONY: install clean
