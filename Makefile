# PRESET=debug builds and tests under ASan and UBSan, and PRESET=tsan under TSan.
PRESET ?= release
BUILD := build/$(PRESET)
VENV := build/venv/bin
UI := $(BUILD)/share/wadi/ui
export WADI_BUILD_DIR := $(CURDIR)/$(BUILD)

.PHONY: run build build-all package test lint format bench bench-peers setup setup-package setup-tests

run: build
	$(BUILD)/bin/wadi serve --demo

build: setup $(UI)/index.html
	test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)
	cmake --build --preset $(PRESET) --target wadi

build-all: setup-tests build
	cmake --build --preset $(PRESET)

# A .deb, a tarball and the agent's jar, in $(BUILD)/package.
package: setup-package build
	rm -rf $(BUILD)/package
	cpack --config $(BUILD)/CPackConfig.cmake
	rm -rf $(BUILD)/package/_CPack_Packages
	mvn -q -B -f agent/pom.xml -DskipTests package
	cp agent/target/wadi-agent.jar $(BUILD)/package/

test: build-all package
	$(BUILD)/bin/wadi-unit-tests --gtest_brief=1
	mvn -q -B -f agent/pom.xml verify
	$(VENV)/pytest tests -n 2
	npm --prefix ui test

lint: build-all
	scripts/lint

format: setup-tests
	scripts/lint --fix

bench: build-all
	$(VENV)/python -m bench ingest

# Needs Go, to build the OpenTelemetry Collector.
bench-peers: build-all
	go build -C bench/collector -o $(WADI_BUILD_DIR)/bin/collector .
	$(VENV)/python -m bench otlp --backend http

setup:
	scripts/setup

setup-package:
	scripts/setup --package

setup-tests:
	scripts/setup --tests

$(UI)/index.html: $(shell find ui/src ui/public ui/index.html ui/package-lock.json -type f) | setup
	npm --prefix ui run build
	rm -rf $(UI) && mkdir -p $(UI) && cp -r ui/dist/. $(UI)
