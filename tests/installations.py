"""Installs the build under test into a scratch folder."""

import subprocess

from conftest import BUILD


def install(root):
    """Returns the prefix, which is somewhere under `root`."""
    command = ["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", root]
    subprocess.run(command, check=True)
    return next(root.rglob("bin/shc")).parent.parent
