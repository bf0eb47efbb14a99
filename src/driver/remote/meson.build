core_sources += files(
  'entries.c',
  'http.c',
  'options.c',
  'remote.c',
)
