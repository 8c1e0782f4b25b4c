library_sources += files('brdf.c', 'ggx.c', 'models.c')
