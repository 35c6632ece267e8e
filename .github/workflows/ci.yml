name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    # The tests compare with Debian's Python 3.11, and install Debian's packages.
    container: debian:12
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: .ci/run
