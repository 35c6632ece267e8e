metadata(version="0.1.0", description="Command lines.", license="MIT")
needs("files")
package("argparse")
