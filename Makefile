# PRESET=debug builds and tests under ASan and UBSan, and PRESET=tsan under TSan.
PRESET ?= release
BUILD := build/$(PRESET)
VENV := build/venv/bin
export WADI_BUILD_DIR := $(CURDIR)/$(BUILD)

.PHONY: run build test lint format bench setup setup-tests

run: build
	$(BUILD)/bin/wadi serve --demo

build: setup
	test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)
	cmake --build --preset $(PRESET) --target wadi

test: setup-tests build
	cmake --build --preset $(PRESET)
	$(BUILD)/bin/wadi-unit-tests --gtest_brief=1
	$(VENV)/pytest tests

lint: setup-tests build
	scripts/lint

format: setup-tests
	scripts/lint --fix

bench: setup-tests build
	cmake --build --preset $(PRESET) --target wadi-load
	$(VENV)/python -m bench ingest

setup:
	scripts/setup

setup-tests:
	scripts/setup --tests
