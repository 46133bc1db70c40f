# Short cuts. Each installs the packages that it lacks, and builds with CMake.
.PHONY: run build test python deb bench bones fluid springs clean

# The script's name reaches the shell in the environment, so that no character in it is special.
unexport file
export KINELAB_SCRIPT := $(value file)

# The interpreter that the module is built for. The tests and the package need Debian's own.
PYTHON = /usr/bin/python3

run: build
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ]; then build/kinelab; else \
	  echo "There is no display, so kinelab is rendering a short cloth sequence to out/ instead."; \
	  build/kinelab run cloth --frames 90 --press r@0 --png out; fi

build:
	@scripts/install-packages build
	@[ -e build/build.ninja ] || cmake --preset default -DKINELAB_TESTS=OFF
	@cmake --build build --target kinelab

test:
	@scripts/install-packages build module test
	@cmake --preset default -DKINELAB_TESTS=ON -DKINELAB_PYTHON=/usr/bin/python3
	@cmake --build build
	@ctest --preset default --parallel "$$(nproc)"

python:
	@scripts/install-packages build module
	@[ -e build/build.ninja ] || cmake --preset default -DKINELAB_TESTS=OFF
	@cmake --preset default -DKINELAB_PYTHON="$$(command -v "$(PYTHON)")"
	@cmake --build build --target kinelab kinelab_python
	@echo "To use the module: PYTHONPATH=build/python $(PYTHON)"

deb: python
	@scripts/install-packages deb
	@cd build && cpack

bench:
	@scripts/install-packages build module test bench
	@cmake --preset default -DKINELAB_BENCH=ON -DKINELAB_PYTHON=/usr/bin/python3
	@cmake --build build --target kinelab-bench kinelab_python
	@build/kinelab-bench
	@PYTHONPATH=build/python /usr/bin/python3 -B bench/python_module.py

bones fluid springs: build
	@[ -n "$$KINELAB_SCRIPT" ] || { echo "Name the script: make $@ file=FILE" >&2; exit 2; }
	@build/kinelab $@ -- "$$KINELAB_SCRIPT"

clean:
	rm -rf build build-sanitize build-lint build-wheel
