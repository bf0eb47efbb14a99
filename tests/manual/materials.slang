__exported import shaders.materials;
