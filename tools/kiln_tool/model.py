"""What manifests describe. vocabulary.py fills these in, and linker.py chooses among them."""

from __future__ import annotations

import os

from kiln_tool.errors import BuildError, Place
from kiln_tool.pico_sdk import Sdk
from kiln_tool.preprocessor import Preprocessor
from kiln_tool.wrapped import WRAPPED

# What a board has only if its chip offers it, and how a message names that.
HARDWARE = {"adc": "an ADC", "pwm": "PWM", "i2c": "an I2C controller", "spi": "an SPI controller",
            "watchdog": "a watchdog", "flash": "flash for files", "unique_id": "a serial number",
            "reset_cause": "a record of resets", "bootloader": "a boot loader",
            "bitstream": "finely timed pulses", "rtc": "a clock to set",
            "timing": "timing to the microsecond", "usb": "a console on USB"}
# What serves a board that lacks one.
INSTEAD = {"i2c": "SoftI2C", "spi": "SoftSPI"}
# What a manifest may say that it needs, and what each system does without unless it is offered.
FEATURES = ["files", "threads", "sockets", "keyboard", "posix", "tracing", *HARDWARE, *WRAPPED]
LACKS: dict[str, list[str]] = {"posix": [], "windows": ["sockets", "keyboard", "posix"],
                               "none": ["files", "threads", "sockets", "posix", "tracing"]}
NO_UART = 255  # the number for firmware(console="usb")
ALWAYS_PRESENT = ("builtins", "__main__")
# What a module may be borrowed from: CPython's library, or a folder of installed packages.
PYTHON, SITE = "python", "site"
PHASES = ("init", "start", "stop", "final")


class Module:
    """Something to import: a C half, a Python half or both."""

    def __init__(self, name: str, place: Place, manifest: Manifest | None = None) -> None:
        self.name = name
        self.place = place
        self.manifest = manifest  # None for a file that an import found
        self.source: str | None = None
        self.text: bytes | None = None  # what is frozen, if not the file as it is
        self.optimize = 0
        self.is_accelerated = False
        self.is_package = False
        self.folder: str | None = None  # where imports may find more of a package
        self.origin = ""  # PYTHON or SITE, if it is borrowed
        self.fault: BuildError | None = None  # why one that is cannot be compiled
        self.c_source: str | None = None
        self.c_is_certain = False  # Its file was preprocessed without a fault.
        self.c_hooks: list[str] = []  # the phases that its descriptor names
        self.c_depends: list[str] = []
        self.only_with_os: list[str] = []  # the members that it lacks on a board
        self.hooks: dict[str, tuple[str, Place]] = {}

    def is_standard(self) -> bool:
        return self.manifest is not None and self.manifest.is_standard

    def is_library(self) -> bool:
        """Whether it has Python that is Kiln's through and through, and that may be trimmed."""
        return self.is_standard() and bool(self.source) and not (self.text or self.is_accelerated)

    def absolute(self, name: str, level: int) -> str:
        """A relative name that leads out of every package stays as it was written."""
        if level == 0:
            return name
        parts = self.name.split(".")
        kept = len(parts) - level + self.is_package
        if kept < 1:
            return "." * level + name
        return ".".join(parts[:kept] + ([name] if name else []))


class Import:
    """An import statement, or what does the work of one. A manifest's has a nameless importer."""

    def __init__(self, importer: Module, name: str, place: Place) -> None:
        self.importer = importer
        self.name = name
        self.place = place
        self.members: tuple[str, ...] = ()
        self.conditional = False  # It may not be tried, or may be allowed to fail.
        self.in_function = False
        self.is_guarded = True  # False for one of borrowed code that no handler awaits
        self.is_quoted = False  # It is in a str, which may be no code at all.
        self.was_tried = False
        self.missing = name  # the part that was not found
        self.refusal = ""  # or why the target cannot have what was


class Requirement:
    """A call of require(), or with `manifest` already known, of include()."""

    def __init__(self, name: str, place: Place, options: dict[str, object]) -> None:
        self.name = name
        self.place = place
        self.options = options
        self.library: str | None = None
        self.is_optional = False  # for a target that cannot have the module
        self.manifest: Manifest | None = None


class Acceleration:
    """A call of accelerate(), or what stands for one."""

    def __init__(self, names: list[str], place: Place, train: str | None = None) -> None:
        self.names = names
        self.place = place
        self.train = train  # the path of a script
        self.is_whole = True  # False where only functions are marked


class Native:
    """C files that are compiled alike."""

    def __init__(self, sources: list[str], flags: list[str], place: Place) -> None:
        self.sources = sources
        self.flags = flags
        self.place = place

    def has_cxx(self) -> bool:
        return not all(path.endswith(".c") for path in self.sources)


class Platform:
    """A manifest's `target`."""

    def __init__(self, board: str, system: str, offered: list[str] | None = None) -> None:
        self.board = board
        self.system = system  # a key of LACKS
        self.has_os = system != "none"
        self.toolchain: Preprocessor | None = None  # to ask about libraries, once it is known
        self._offered = offered or []
        self._libraries: dict[str, bool] = {}

    def has(self, feature: str) -> bool:
        if feature in WRAPPED and self.system == "posix" and self.toolchain:
            if feature not in self._libraries:
                self._libraries[feature] = WRAPPED[feature].is_found_by(self.toolchain)
            return self._libraries[feature]
        if feature in WRAPPED:
            return False
        return feature in self._offered or not (feature in HARDWARE
                                                or feature in LACKS[self.system])


class Firmware:
    """The settings of firmware(). None is a setting that has not been given."""

    def __init__(self) -> None:
        self.compiler: str | None = None
        self.flags: list[str] = []
        self.link_flags: list[str] = []
        self.thread_flags: list[str] = []  # for the C of the product's own that threads run
        self.linker_script: str | None = None
        self.flash: tuple[int, int] | None = None  # the address and the size
        self.ram: tuple[int, int] | None = None
        self.storage: tuple[int, int] | None = None  # the flash that holds files
        self.stack: int | None = None
        self.console: int | None = None
        self.baudrate: int | None = None
        self.interpreter: str | None = None
        self.lto: bool | None = None
        self.tight: bool | None = None
        self.on_error: str | None = None
        self.emulator: tuple[str, ...] | None = None
        self.uf2: int | None = None  # the family of chips that a .uf2 file names
        self.openocd: tuple[str, ...] | None = None  # its configuration files
        self.how_to_flash: str | None = None  # what the user must do, where Kiln cannot

    def merge(self, later: Firmware) -> None:
        for name, value in vars(later).items():
            if value is not None:
                setattr(self, name,
                        getattr(self, name) + value if isinstance(value, list) else value)


class Manifest:
    def __init__(self, path: str, options: dict[str, object]) -> None:
        self.path = path
        self.options = options
        self.folder = os.path.dirname(path)
        self.name = os.path.basename(self.folder)
        self.is_standard = False  # part of Kiln

        self.description = ""
        self.requirements: list[Requirement] = []
        self.modules: dict[str, Module] = {}
        self.natives: list[Native] = []
        self.include_dirs = [self.folder]
        self.namespaces: list[str] = []  # what its C modules hold that imports as a submodule
        self.c_parts: list[str] = []  # the name of each KILN_PART in its C
        self.left_out: list[tuple[str, Place]] = []  # without()
        self.accelerations: list[Acceleration] = []
        self.has_main = False
        self.has_dialect = False
        self.calls_the_compiler = False
        self.has_a_thread = False  # Its C has the body of a thread task.
        self.has_system_threads = False  # Its C includes the system's header for threads.
        self.states_its_c = False  # It calls provides(), so its C need not be read.
        self.has_unreadable_c = False  # The preprocessor failed, so its C may define more.
        self.data: list[tuple[str, str, Place]] = []  # embed(): name, path, place
        self.archives: list[tuple[str, list[str], Place]] = []  # link(): name, folders, place
        self.builtins: list[str] = []
        self.extended = ""  # the module to which it adds the names in `extensions`
        self.extensions: list[str] = []
        self.os_needs: list[tuple[str, Place]] = []  # one of FEATURES, and who says so
        self.offers: list[str] = []  # of FEATURES
        self.firmware = Firmware()
        self.toolchain_place: Place | None = None  # where it gives firmware() a compiler or flags
        self.sdk: Sdk | None = None  # Its C is then the SDK's, and not Kiln's.
        self.board_place: Place | None = None
        self.pins: tuple[str, str | None, Place] | None = None  # the tables of board and chip
        self.inputs = [path]  # the files and folders that all this was read from

        # Set when it is linked.
        self.needs: list[Manifest] = []
        self.serves: Manifest | None = None  # for a board or a chip, what called require_board()

    def with_needs(self) -> list[Manifest]:
        """Itself, and then all that it requires, directly or not."""
        found = [self]
        for each in found:
            found += [needed for needed in each.needs if needed not in found]
        return found

    def uses_threads(self) -> bool:
        return self.has_a_thread or any(need == "threads" for need, _ in self.os_needs)

    def visible(self) -> list[Manifest]:
        """Those whose headers its C can include."""
        return self.with_needs() + ([self.serves] if self.serves else [])


def module_name(relative_path: str) -> tuple[str, bool]:
    """The name of the module in a Python file, and whether it is a package."""
    parts = relative_path[:-len(".py")].split("/")
    is_package = len(parts) > 1 and parts[-1] == "__init__"
    return ".".join(parts[:-1] if is_package else parts), is_package
