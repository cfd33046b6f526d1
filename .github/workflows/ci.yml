name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: All checks
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4 # zizmor: ignore[unpinned-uses] this job holds no secret, and can only read
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4 # zizmor: ignore[unpinned-uses]
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2 # zizmor: ignore[unpinned-uses]
      - name: Let bubblewrap make its namespaces, which Ubuntu forbids by default
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  newer-node:
    name: Tests on Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    strategy:
      matrix:
        node: [22, 24]
    steps:
      - uses: actions/checkout@v4 # zizmor: ignore[unpinned-uses]
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4 # zizmor: ignore[unpinned-uses]
        with:
          node-version: ${{ matrix.node }}
      - run: npm test
