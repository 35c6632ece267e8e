"""The test runner. Each suite yields cases, which main.py runs on every core."""
