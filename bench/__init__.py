"""Wadi's benchmarks. docs/benchmarks.md describes how each figure is taken."""
