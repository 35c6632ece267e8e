module("middle.py")
hooks(init="init", start="start", stop="stop", final="final")
