module("worker.py")
