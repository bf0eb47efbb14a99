back_sources += files(
  'exports.c',
  'imports.c',
  'parameters.c',
)
