front_sources += files(
  'prelink.c',
  'uninitialized.c',
)
