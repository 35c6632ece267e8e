metadata(version="0.1.0", description="Type hints, as values.", license="MIT")
package("typing")
