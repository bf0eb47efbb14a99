back_sources += files(
  'exports.c',
  'parameters.c',
)
