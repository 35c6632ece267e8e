metadata(version="0.1.0", description="Enumerations and flags.", license="MIT")
package("enum")
