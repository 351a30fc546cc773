"""Sessions on Dask workers, with the run that started them as the only writer."""
