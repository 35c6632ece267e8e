metadata(version="0.1.0", description="A test framework.", license="MIT")
package("unittest", opt=3)
