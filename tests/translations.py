"""Compiles GLSL and HLSL back to SPIR-V with glslang, and runs that."""


def compile_back(shc, name, stage, entry="main"):
    language = ["-D", "-e", entry] if name.endswith(".hlsl") else []
    result = shc.execute(
        *("glslangValidator", "--target-env", "vulkan1.2", "-S", stage, *language),
        *(name, "-o", "back.spv"),
    )
    assert result.returncode == 0, result.stdout + (shc.folder / name).read_text()
    return shc.folder / "back.spv"


def run(shc, name, entry, buffers):
    code = compile_back(shc, name, "comp", entry)
    # The runner starts at `main`.
    text = shc.execute("spirv-dis", code).stdout.replace(f'"{entry}"', '"main"')
    shc.execute("spirv-as", "--target-env", "vulkan1.2", shc.write("back.txt", text), "-o", code)
    return shc.dispatch(code, buffers)[0]
