"""The subcommands of `kiln`. Kiln itself runs this package: see cli.py for the way in."""
