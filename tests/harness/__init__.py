"""Real processes, clients and faults for black-box tests and benchmarks. Everything stays on loopback."""
