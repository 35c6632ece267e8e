"""Building a product: run the generator, then have CMake compile with kiln_add_app()."""

from __future__ import annotations

import os
import sys

import _kiln_host

from kiln_tool import files, firmware
from kiln_tool.cmake import CMake, Runtime, runtime_for
from kiln_tool.errors import BuildError, shown
from kiln_tool.generate import Plan, check_entry_point, check_path
from kiln_tool.product import Product
from kiln_tool.sizes import Sizes
from kiln_tool.target import Target
from kiln_tool.unused import unused_built_ins

IMAGE_FORMATS = {".bin": "binary", ".hex": "ihex"}


class Builder:
    def __init__(self, folder: str, runtime: Runtime, target: Target, build_folder: str | None,
                 verbose: bool) -> None:
        self.folder = folder
        self.runtime = runtime
        self.target = target
        self.verbose = verbose
        build_folder = os.path.join(os.path.abspath(build_folder or os.path.join(folder, "build")),
                                    target.name())
        name = (os.path.basename(folder) or "product") + ("" if target.platform.has_os else ".elf")
        self.default_output = os.path.join(build_folder, name)
        self._work = os.path.join(build_folder, ".work")
        self.executable = ""

    def read_product(self, emulated: bool = False, tight: bool = False) -> Product:
        product = Product(self.folder, self.runtime.home, self.target, emulated, tight)
        check_entry_point(product)
        return product

    def link(self, product: Product, static: bool) -> None:
        """Makes `executable`."""
        if self.target.platform.has_os:
            self._link_in(self._work, product, static, False)
            return
        asked = firmware.settings_of(product).tight
        if asked and firmware.excess(product, self._link_tightly(product)) <= 0:
            firmware.check_fit(product, self.sizes())
            return
        # Only an ordinary build can tell which modules take the room.
        self._link_in(self._work, product, static, False)
        sizes = self.sizes()
        if asked is not False and 0 < firmware.excess(product, sizes) < firmware.MOST_TO_SQUEEZE:
            print("kiln: note: to fit the board, this is a tight build: see docs/boards.md",
                  file=sys.stderr)
            sizes.symbols = self._link_tightly(product).symbols
        firmware.check_fit(product, sizes)

    def _link_tightly(self, product: Product) -> Sizes:
        tight = self.read_product(product.has_standard("semihosting"), True)
        self._link_in(self._work + "-tight", tight, False, True)
        return self.sizes()

    def sizes(self) -> Sizes:
        return Sizes(self.executable + ".map", self.runtime.home)

    def _link_in(self, work: str, product: Product, static: bool, tight: bool) -> None:
        plan = Plan(product, os.path.join(work, "generated"))
        left_out = unused_built_ins(product, self.runtime.home) if tight else []
        interpreter = firmware.settings_of(product).interpreter or "size"
        runtime = runtime_for(self.target, self.runtime, interpreter, tight, left_out, self.verbose)
        cmake = CMake(work, self.verbose)
        plan.write()
        cmake.configure(["-S", os.path.join(runtime.home, "cmake", "product"), "-C",
                         runtime.settings, "-DKiln_DIR=" + check_path(runtime.folder)],
                        files.read(runtime.settings),
                        ["-DPRODUCT_FOLDER=" + self.folder, "-DPRODUCT_PLAN=" + plan.path,
                         "-DPRODUCT_OPTIONS=" + ("STATIC" if static else "")], plan.text)
        cmake.build()
        self.executable = os.path.join(cmake.binary, "product")

    def build(self, output: str, static: bool) -> bool:
        """Returns whether the output changed. A failure leaves it as it was."""
        product = self.read_product()
        outputs = [output]
        if not self.target.platform.has_os and output.lower().endswith(".elf"):
            outputs += [output[:-len(".elf")] + suffix for suffix in IMAGE_FORMATS]
        for each in outputs:
            check_output(each, product.inputs())
        self.link(product, static)
        images = [self._image(os.path.splitext(each)[1].lower()) for each in outputs]
        return any([files.write(each, files.read(image), image == self.executable)
                    for each, image in zip(outputs, images)])

    def _image(self, suffix: str) -> str:
        if self.target.platform.has_os or suffix not in IMAGE_FORMATS:
            return self.executable
        objcopy = (self.target.compiler() or "").removesuffix("gcc") + "objcopy"
        image = self.executable + suffix
        if _kiln_host.call([objcopy, "-O", IMAGE_FORMATS[suffix], self.executable, image]) != 0:
            raise BuildError(f"{objcopy} could not make a {suffix} file")
        return image


def check_output(output: str, inputs: list[str]) -> None:
    if os.path.isdir(output) or output.endswith("/"):
        raise BuildError(f"the output '{shown(output)}' is a folder; name a file")
    if os.path.realpath(output) in [os.path.realpath(path) for path in inputs]:
        raise BuildError(f"the output '{shown(output)}' would overwrite one of the sources")
