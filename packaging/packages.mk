# Installing, and the packages of `make dist`. The Makefile includes this.

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PREFIX ?= /usr/local
# Not every shell expands a tilde after an equals sign.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
# The system to build for, as Rust names it. Only `make dist` builds for another than this one.
TRIPLE ?= $(subst arm64,aarch64,$(shell uname -m))-$(if \
	$(filter Darwin,$(shell uname -s)),apple-darwin,unknown-linux-gnu)

# Each system's name in Blender, which the packages take, and in a wheel.
x86_64-unknown-linux-gnu := linux-x64 manylinux_2_28_x86_64
aarch64-unknown-linux-gnu := linux-arm64 manylinux_2_28_aarch64
x86_64-pc-windows-gnu := windows-x64 win_amd64
x86_64-apple-darwin := macos-x64 macosx_10_12_x86_64
aarch64-apple-darwin := macos-arm64 macosx_11_0_arm64
PLATFORM = $(or $(word 1,$($(TRIPLE))),$(error packaging/packages.mk has no row for $(TRIPLE)))
WHEEL_PLATFORM = $(word 2,$($(TRIPLE)))

# Cargo makes SHARED. Programs load it as LOADED, and link with LINKED.
ifneq ($(findstring windows,$(TRIPLE)),)
COMMAND := livboc.exe
SHARED := ivboc.dll
LOADED := bin/ivboc.dll
LINKED := lib/libivboc.dll.a
PORTABLE_BUILD := zigbuild --target $(TRIPLE)
else ifneq ($(findstring darwin,$(TRIPLE)),)
COMMAND := livboc
SHARED := libivboc.dylib
LOADED := lib/libivboc.0.dylib
LINKED := lib/$(SHARED)
NAME_FLAG := -Wl,-install_name,@rpath/$(notdir $(LOADED))
STATIC_NEEDS := -liconv -Wl,-framework,CoreFoundation
PORTABLE_BUILD := build --target $(TRIPLE)
else
COMMAND := livboc
SHARED := libivboc.so
LOADED := lib/libivboc.so.0
LINKED := lib/$(SHARED)
NAME_FLAG := -Wl,-soname,$(notdir $(LOADED))
STATIC_NEEDS := -lm -ldl -lpthread -lrt -lutil
# Zig links against the symbols of an old glibc.
PORTABLE_BUILD := zigbuild --target $(TRIPLE).2.28
endif

BUILT := $(TARGET)/release
PORTABLE := $(TARGET)/$(TRIPLE)/release
TOOLS := $(TARGET)/tools
STAGE := $(TARGET)/stage
DIST := $(TARGET)/dist
RELEASE = $(VERSION)-$(PLATFORM)
WHEEL = ivboc-$(VERSION)-py3-none-$(WHEEL_PLATFORM).whl

# The shell expands these, so the folders may have any name.
export DESTDIR PREFIX
ROOT := "$$DESTDIR$$PREFIX"
PROFILE := $${INKSCAPE_PROFILE_DIR:-$${XDG_CONFIG_HOME:-$$HOME/.config}/inkscape}
EXTENSION := "$(PROFILE)/extensions/livboc"

FILL_IN = sed $(foreach name,VERSION PLATFORM WHEEL LOADED LINKED STATIC_NEEDS, \
	-e 's|@$(name)@|$($(name))|g')
ZIP := $(TOOLS)/bin/python -m zipfile --create

# Puts the binding, with the library from the folder $(2), beside a host's scripts in $(1).
define add-binding
install -d $(1)/ivboc
install -m 644 $(filter-out %/batch.py %/sam.py,$(wildcard python/ivboc/*.py)) $(2)/$(SHARED) \
	LICENSE-* $(1)/ivboc
endef

define add-inkscape
$(call add-binding,$(1),$(2))
install -m 644 inkscape-extension/*.inx inkscape-extension/*.py $(1)
endef

.PHONY: install install-built install-inkscape uninstall-inkscape portable dist

install: build
	$(MAKE) install-built

# Runs no Cargo, so that `sudo` can run it.
install-built:
	install -d $(addprefix $(ROOT)/,bin include lib/pkgconfig lib/cmake/ivboc share/doc/livboc)
	install $(BUILT)/$(COMMAND) $(ROOT)/bin
	install $(BUILT)/$(SHARED) $(ROOT)/$(LOADED)
ifneq ($(findstring windows,$(TRIPLE)),)
	install -m 644 $(BUILT)/$(notdir $(LINKED)) $(ROOT)/lib
else
	ln -sf $(notdir $(LOADED)) $(ROOT)/$(LINKED)
	install -m 644 $(BUILT)/libivboc.a $(ROOT)/lib
endif
	install -m 644 include/* $(ROOT)/include
	install -m 644 LICENSE-* $(ROOT)/share/doc/livboc
	umask 022 && $(FILL_IN) packaging/ivboc.pc.in > $(ROOT)/lib/pkgconfig/ivboc.pc
	umask 022 && for name in ivboc-config.cmake ivboc-config-version.cmake; do \
		$(FILL_IN) packaging/$$name.in > $(ROOT)/lib/cmake/ivboc/$$name || exit; done

install-inkscape: build uninstall-inkscape
	$(call add-inkscape,$(EXTENSION),$(BUILT))

uninstall-inkscape:
	rm -rf $(EXTENSION)

# The command and the library for other people's machines, in $(PORTABLE).
portable: $(TOOLS)/installed
	PATH="$(abspath $(TOOLS))/bin:$$PATH" IVBOC_NAME_FLAG=$(NAME_FLAG) \
		cargo $(PORTABLE_BUILD) --release --locked

# Every package for TRIPLE, in $(DIST).
dist: portable
	rm -rf $(STAGE)
	IVBOC_BUILT=$(PORTABLE) IVBOC_WHEEL_PLATFORM=$(WHEEL_PLATFORM) \
		$(TOOLS)/bin/hatchling build --target wheel --directory $(DIST)

	$(MAKE) install-built BUILT=$(PORTABLE) DESTDIR= PREFIX=$(STAGE)/livboc-$(RELEASE)
	tar -C $(STAGE) -czf $(DIST)/livboc-$(RELEASE).tar.gz livboc-$(RELEASE)

	$(call add-inkscape,$(STAGE)/inkscape/livboc,$(PORTABLE))
	$(ZIP) $(DIST)/livboc-inkscape-$(RELEASE).zip $(STAGE)/inkscape/livboc

	$(call add-binding,$(STAGE)/gimp/livboc,$(PORTABLE))
	install -m 644 gimp-plug-in/livboc_*.py $(STAGE)/gimp/livboc
	install gimp-plug-in/livboc.py $(STAGE)/gimp/livboc
	$(ZIP) $(DIST)/livboc-gimp-$(RELEASE).zip $(STAGE)/gimp/livboc

	install -d $(STAGE)/blender/wheels
	install -m 644 $(DIST)/$(WHEEL) $(STAGE)/blender/wheels
	install -m 644 blender-extension/livboc_blender/*.py LICENSE-* $(STAGE)/blender
	$(FILL_IN) blender-extension/blender_manifest.toml.in > $(STAGE)/blender/blender_manifest.toml
	$(ZIP) $(DIST)/livboc-blender-$(RELEASE).zip $(STAGE)/blender/*

$(TOOLS)/installed: packaging/requirements.txt
	python3 -m venv --clear $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --requirement $<
	touch $@
