metadata(version="0.1.0", description="JSON, to and from values.", license="MIT")
native("json.c", "decode.c", "encode.c")
provides("json")
package("json")
