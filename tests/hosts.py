"""Runs kernels through Slang's host ABI: shared libraries, and PTX if there is a GPU."""

import ctypes
import ctypes.util
import json
import struct
from ctypes import byref, c_size_t, c_uint64, c_void_p

import pytest

needs_nvrtc = pytest.mark.skipif(not ctypes.util.find_library("nvrtc"), reason="no NVRTC")


def has_gpu():
    try:
        return not ctypes.CDLL("libcuda.so.1").cuInit(0)
    except OSError:
        return False


class Kernel:
    """A compiled program, whose parameters are set by name at the offsets that reflection gives."""

    count = 0

    def __init__(self, shc, *arguments):
        # A library that is loaded stays so, and its path would give it again.
        Kernel.count += 1
        self.path = shc.folder / f"kernel{Kernel.count}"
        described = shc.folder / "host.json"
        self.compiled = shc.attempt(
            *arguments, "-target", self.target, "-o", self.path, "-reflection-json", described
        )
        self.kept = []
        if not self.compiled.returncode:
            self.reflection = json.loads(described.read_text())

    def buffer(self, format, values, stride=None):
        """The bytes of a buffer parameter, and a function that reads the values back."""
        format = f"<{len(values)}{format}"
        size = struct.calcsize(format)
        address = self.allocate(struct.pack(format, *values))
        count = size // stride if stride else len(values)
        return (
            struct.pack("<QQ", address, count),
            lambda: list(struct.unpack(format, self.read(address, size))),
        )

    def run(self, values, groups=(1, 1, 1), index=0):
        assert not self.compiled.returncode, self.compiled.stderr
        entry = self.reflection["entryPoints"][index]
        name = "main_0" if entry["name"] == "main" else entry["name"]
        blocks = [pack(scope.get("parameters", []), values) for scope in (self.reflection, entry)]
        self.launch(name, groups, entry["threadGroupSize"], *blocks)


def pack(parameters, values):
    block = bytearray()
    for parameter in parameters:
        if binding := parameter.get("binding"):
            block += bytes(binding["offset"] - len(block))
            block += values.get(parameter["name"], b"").ljust(binding["size"], b"\0")
    return bytes(block)


class Cpu(Kernel):
    target = "shader-sharedlib"
    wave_size = 1
    can_run = True

    def allocate(self, data):
        self.kept.append(ctypes.create_string_buffer(data))
        return ctypes.addressof(self.kept[-1])

    def read(self, address, size):
        return ctypes.string_at(address, size)

    def library(self):
        assert not self.compiled.returncode, self.compiled.stderr
        return ctypes.CDLL(self.path)

    def launch(self, name, groups, _size, globals, parameters):
        self.library()[name](struct.pack("<6I", 0, 0, 0, *groups), parameters, globals)


class Cuda(Kernel):
    target = "ptx"
    wave_size = 32
    can_run = has_gpu()

    def call(self, name, *arguments):
        assert ctypes.CDLL("libcuda.so.1")[name](*arguments) == 0, name

    def enter(self):
        """Without a GPU, a test ends here, having checked that NVRTC takes the code."""
        assert not self.compiled.returncode, self.compiled.stderr
        if not self.can_run:
            pytest.skip("compiled to PTX; there is no GPU to run it")
        context = c_void_p()
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def allocate(self, data):
        self.enter()
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(len(data) + 1))
        self.call("cuMemcpyHtoD_v2", address, data, c_size_t(len(data)))
        return address.value

    def read(self, address, size):
        data = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", data, c_uint64(address), c_size_t(size))
        return data.raw

    def launch(self, name, groups, size, globals, parameters):
        self.enter()
        module, function, address = c_void_p(), c_void_p(), c_uint64()
        self.call("cuModuleLoadData", byref(module), self.path.read_bytes() + b"\0")
        self.call("cuModuleGetFunction", byref(function), module, name.encode())
        if globals:
            self.call("cuModuleGetGlobal_v2", byref(address), None, module, b"SLANG_globalParams")
            self.call("cuMemcpyHtoD_v2", address, globals, c_size_t(len(globals)))
        block, length = ctypes.create_string_buffer(parameters), c_size_t(len(parameters))
        extra = (c_void_p * 5)(1, ctypes.addressof(block), 2, ctypes.addressof(length), 0)
        self.call(
            "cuLaunchKernel", function, *groups, *size, 0, None, None, extra if parameters else None
        )
        self.call("cuCtxSynchronize")
        self.call("cuModuleUnload", module)

    def array(self, format, channels, extent, data, flags=0):
        """A CUDA array of width, height and depth or layers, with 0 for what it lacks."""
        self.enter()
        array = c_void_p()
        self.call(
            "cuArray3DCreate_v2",
            byref(array),
            struct.pack("<3Q4I", *extent, format, channels, flags, 0),
        )
        self.copy(array, extent, ctypes.create_string_buffer(data, len(data)), is_upload=True)
        return array

    def copy(self, array, extent, memory, is_upload):
        height, depth = max(extent[1], 1), max(extent[2], 1)
        row = len(memory) // height // depth
        host = struct.pack("<32x7Q", 1, ctypes.addressof(memory), 0, 0, 0, row, height)
        device = struct.pack("<32x7Q", 3, 0, 0, array.value, 0, 0, 0)
        ends = host + device if is_upload else device + host
        self.call("cuMemcpy3D_v2", ends + struct.pack("<3Q", row, height, depth))

    def texture(self, array):
        """Clamps, filters linearly unless it holds integers, and takes coordinates from 0 to 1."""
        handle = c_uint64()
        sampler = struct.pack("<5I", 1, 1, 1, 1, 2).ljust(104, b"\0")
        resource = struct.pack("<2Q", 0, array.value).ljust(144, b"\0")
        self.call("cuTexObjectCreate", byref(handle), resource, sampler, None)
        return bytes(handle)

    def surface(self, array):
        handle = c_uint64()
        resource = struct.pack("<2Q", 0, array.value).ljust(144, b"\0")
        self.call("cuSurfObjectCreate", byref(handle), resource)
        return bytes(handle)


HOSTS = [Cpu, pytest.param(Cuda, marks=needs_nvrtc)]
# The CPU's code stops at anything that C leaves undefined.
CHECKED = [
    "-Xgcc",
    "-fsanitize=undefined,float-cast-overflow",
    "-Xgcc",
    "-fsanitize-undefined-trap-on-error",
    "-Xgcc",
    "-O0",
]
