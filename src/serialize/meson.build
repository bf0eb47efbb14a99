core_sources += files(
  'builtins.c',
  
  'image.c',
  'keys.c',
  'loader.c',
  'pack.c',
  'trace.c',
  'writer.c',
)
