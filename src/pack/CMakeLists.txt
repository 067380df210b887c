firn_add_sources()
