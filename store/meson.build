core_sources += files(
  'database.c',
  'entries.c',
  'pages.c',
  'store.c',
)
