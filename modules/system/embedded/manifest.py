metadata(version="0.1.0", description="The files that manifests embed().", license="MIT")
module("embedded.py")
