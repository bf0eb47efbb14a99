executable('store-stress', 'store_stress.c', include_directories: includes, link_with: core,
  dependencies: libraries)
