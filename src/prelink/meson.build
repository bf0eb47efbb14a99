front_sources += files(
  'locals.c',
  'prelink.c',
  'uninitialized.c',
)
