"""Times kernels through the CUDA driver, with Slang's host ABI."""

import ctypes
import struct
from pathlib import Path

Handle = ctypes.c_void_p
Address = ctypes.c_uint64
GROUP_SIZE = 256


class Device:
    """The first GPU, with an output buffer and an input buffer of the same size."""

    def __init__(self, data: bytes) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        self.size = len(data)
        context = Handle()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.output, self.input = Address(), Address()
        self.start, self.end = Handle(), Handle()
        for address in (self.output, self.input):
            self.call("cuMemAlloc_v2", ctypes.byref(address), Address(self.size))
        for event in (self.start, self.end):
            self.call("cuEventCreate", ctypes.byref(event), 0)
        self.call("cuMemcpyHtoD_v2", self.input, data, Address(self.size))

    def call(self, name: str, *arguments: object) -> None:
        if status := self.driver[name](*arguments):
            raise RuntimeError(f"{name} failed with CUDA error {status}")

    def name(self) -> str:
        text = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", text, len(text), 0)
        return text.value.decode()

    def load(self, ptx: Path) -> Handle:
        module, function, globals_at = Handle(), Handle(), Address()
        self.call("cuModuleLoadData", ctypes.byref(module), ptx.read_bytes() + b"\0")
        self.call("cuModuleGetFunction", ctypes.byref(function), module, b"run")
        self.call(
            "cuModuleGetGlobal_v2", ctypes.byref(globals_at), None, module, b"SLANG_globalParams"
        )
        count = self.size // 4
        block = struct.pack("<4Q", self.output.value, count, self.input.value, count)
        self.call("cuMemcpyHtoD_v2", globals_at, block, Address(len(block)))
        return function

    def time_round(self, function: Handle, groups: int, launches: int) -> float:
        """The milliseconds of one launch."""
        self.call("cuMemsetD8_v2", self.output, 0, Address(self.size))
        self.call("cuEventRecord", self.start, None)
        for _ in range(launches):
            self.call(
                "cuLaunchKernel", function, groups, 1, 1, GROUP_SIZE, 1, 1, 0, None, None, None
            )
        self.call("cuEventRecord", self.end, None)
        self.call("cuEventSynchronize", self.end)
        elapsed = ctypes.c_float()
        self.call("cuEventElapsedTime", ctypes.byref(elapsed), self.start, self.end)
        return elapsed.value / launches

    def read_output(self) -> bytes:
        data = ctypes.create_string_buffer(self.size)
        self.call("cuMemcpyDtoH_v2", data, self.output, Address(self.size))
        return data.raw
