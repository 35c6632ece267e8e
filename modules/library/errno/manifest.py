metadata(version="0.1.0", description="The system's error numbers.", license="MIT")
native("errno.c")
provides("errno",
         only_with_os="ENOMEDIUM ENOTBLK EREMOTE EREMOTEIO ESHUTDOWN ESOCKTNOSUPPORT EUSERS")
