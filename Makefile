TARGET := $(or $(CARGO_TARGET_DIR),target)
VENV := $(TARGET)/venv
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# Debian packages for the tests and the benchmark. Inkscape does not depend on what inkex imports.
PACKAGES := bsdutils bubblewrap chromium cmake g++ ghostscript git inkscape mmdebstrap pkgconf \
	potrace python3-cssselect python3-lxml python3-numpy python3-tinycss2 python3-venv time unzip \
	valgrind xauth xvfb

# A folder with Debian 13, for GIMP 3, Inkscape 1.4, and the Python that Blender needs.
DEBIAN_13 := $(TARGET)/debian-13
DEBIAN_13_PACKAGES := gimp gir1.2-gimp-3.0 inkscape libgl1 libsm6 libxkbcommon0 libxxf86vm1 \
	python3-cssselect python3-gi python3-lxml python3-numpy python3-tinycss2 xauth xvfb
BPY := bpy==5.3.1

COMPILE_KERNELS := $(VENV)/bin/python kernels/compile.py kernels/raster.cu
PTXAS := $(VENV)/lib/python3*/site-packages/nvidia/cuda_nvcc/bin/ptxas
# The stand-in for NVIDIA's driver, and a script that runs a command with it.
STAND_IN := $(TARGET)/stand-in
SAM := $(TARGET)/sam
BENCH := $(TARGET)/bench
BUNDLE := $(TARGET)/gpu-check
# The tests share the one optimised build that the packages hold.
PYTEST = LIVBOC="$(abspath $(PORTABLE))/livboc" $(VENV)/bin/pytest

.PHONY: build example header ptx format bench gpu-check fuzz \
	test lint test-rust test-cuda test-packages test-hosts test-sam test-wine wheel-for-tests packages

# The command and the library, in $(TARGET)/release.
build:
	IVBOC_NAME_FLAG=$(NAME_FLAG) cargo build --release --locked
	ln -sf $(SHARED) $(BUILT)/$(notdir $(LOADED))

include packaging/packages.mk

example: build
	$(TARGET)/release/livboc examples/balloon.png -o $(TARGET)/balloon.svg

# Refreshes the committed header after a change in src/ffi.
header:
	IVBOC_HEADER_COPY=include/ivboc.h cargo check --lib

# Refreshes the committed PTX after a change in kernels/.
ptx: $(VENV)/installed
	$(COMPILE_KERNELS) > $(TARGET)/raster.ptx
	cp $(TARGET)/raster.ptx kernels/

format: $(VENV)/installed
	cargo fmt
	$(VENV)/bin/ruff format

# Prints the tables of docs/benchmarks.md, or only these PARTS. PICTURES, one or more folders of
# bitmaps, take the place of its corpus, and OPTIONS add a run of the command.
bench: dist $(BENCH)/installed $(DEBIAN_13)/unpacked $(if $(PICTURES),,$(BENCH)/corpus/built)
	$(BENCH)/bin/pip install --quiet --force-reinstall --no-deps $(DIST)/$(WHEEL)
	$(BENCH)/bin/python benches/run.py --prefix $(STAGE)/livboc-$(RELEASE) \
		--extension $(STAGE)/inkscape/livboc --debian-13 $(DEBIAN_13) --work $(BENCH) \
		--parts $(PARTS) --pictures $(PICTURES) --options='$(OPTIONS)'

$(BENCH)/installed: benches/requirements.txt | packages
	python3 -m venv $(BENCH)
	$(BENCH)/bin/pip install --quiet --requirement $<
	cargo install --quiet --root $(BENCH) vtracer-cli@1.0.0-alpha.4
	touch $@

$(BENCH)/corpus/built: benches/corpus.py | $(BENCH)/installed
	rm -rf $(@D)
	$(BENCH)/bin/python $< $(@D)
	touch $@

# Packs the parity suite, the benchmark and PICTURES, a folder of bitmaps, for a machine with a GPU.
gpu-check: build $(VENV)/installed
	$(VENV)/bin/python benches/gpu_bundle.py $(TARGET)/release/livboc $(BUNDLE) $(PICTURES)

# The seeded property tests on many more seeds: some minutes.
fuzz:
	cargo test --locked --test options --test engine --test c_api -- --ignored fuzz_

test: lint test-rust test-cuda test-packages

lint: $(VENV)/installed
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(COMPILE_KERNELS) | cmp - kernels/raster.ptx || { echo 'Run `make ptx`.'; false; }
	for gpu in sm_61 sm_90; do $(PTXAS) -Werror -arch $$gpu -o /dev/null kernels/raster.ptx || exit; done

test-rust: packages
	cargo test --locked

# The parity suite and the command, with the kernels' source running on the CPU.
test-cuda: $(STAND_IN)/run $(VENV)/installed portable
	REQUIRE_CUDA=1 cargo test --locked --lib --config "target.'cfg(all())'.runner=['$<']" raster::
	STAND_IN='$<' $(PYTEST) tests/cuda

# The packages of `make dist`: in Python, C, C++, Inkscape, a browser, and readers of files.
test-packages: wheel-for-tests
	$(PYTEST) -m 'not slow'

# The slow hosts, and the ways to install from source.
test-hosts: wheel-for-tests $(DEBIAN_13)/opt/bpy
	$(PYTEST) -m slow
	$(MAKE) test-sam

# The wheel of `make dist` with its extra `sam`, and real weights: PyTorch alone takes some GB.
test-sam: | packages
	test -d $(SAM) || python3 -m venv $(SAM)
	$(SAM)/bin/pip install --quiet --no-compile --constraint requirements-dev.txt \
		--constraint tests/sam/constraints.txt pytest '$(DIST)/$(WHEEL)[sam]'
	$(SAM)/bin/pip install --quiet --force-reinstall --no-deps $(DIST)/$(WHEEL)
	$(SAM)/bin/pytest tests/sam

# Needs Rust's target for Windows, and Wine 10.
test-wine: $(VENV)/installed
	$(MAKE) dist TRIPLE=x86_64-pc-windows-gnu
	$(VENV)/bin/pytest tests/windows

wheel-for-tests: $(VENV)/installed dist
	$(VENV)/bin/pip install --quiet --force-reinstall --no-deps $(DIST)/$(WHEEL)

# mmdebstrap writes a tar stream, so the folder belongs to the user and has no devices or mounts.
$(DEBIAN_13)/unpacked: | packages
	rm -rf $(DEBIAN_13)
	mkdir -p $(DEBIAN_13)
	$(SUDO) mmdebstrap --quiet --variant=apt --include='$(DEBIAN_13_PACKAGES)' \
		--dpkgopt=force-unsafe-io trixie | tar -x -C $(DEBIAN_13) --exclude='./dev/*'
	touch $@

$(DEBIAN_13)/opt/bpy: $(DEBIAN_13)/unpacked | $(VENV)/installed
	$(VENV)/bin/pip install --quiet --target $@ --only-binary :all: \
		--python-version 3.13 --ignore-requires-python $(BPY)

$(STAND_IN)/run: $(wildcard tests/cuda/*pp kernels/*.cu*) tests/cuda/run | packages
	mkdir -p $(@D)
	g++ -std=c++17 -O2 -g -Wall -Wextra -Wno-unknown-pragmas -Werror -ffp-contract=off \
		-fcf-protection=none -fsanitize=address,undefined -fno-sanitize-recover=all \
		-shared -fPIC tests/cuda/driver.cpp -o $(@D)/libcuda.so
	cp tests/cuda/run $@

packages:
	@dpkg --status $(PACKAGES) >/dev/null 2>&1 || { $(SUDO) apt-get update && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive \
		apt-get install --yes --no-install-recommends $(PACKAGES); }

$(VENV)/installed: requirements-dev.txt | packages
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@
