# Builds isocall.ko against the headers of the running kernel, or those that KDIR names.
KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules modules_install clean
modules modules_install clean:
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" $@
