core_sources += files(
  'database.c',
  'entries.c',
  'store.c',
)
