metadata(version="0.1.0", description="Coroutines on the VM's loop.", license="MIT")
package("asyncio", opt=3)
