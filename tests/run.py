#!/usr/bin/python3 -B
"""Runs Kiln's tests: see docs/testing.md."""

import sys

from runner.main import main

sys.exit(main())
