back_sources += files(
  'parameters.c',
)
