core_sources += files(
  'arena.c',
  'blocks.c',
  'diagnostic_styles.c',
  'diagnostics.c',
  'hash.c',
  'map.c',
  'os.c',
  'paths.c',
  'process.c',
  'shared_file.c',
  'text.c',
  'threads.c',
)
