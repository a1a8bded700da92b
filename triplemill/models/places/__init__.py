"""Named places, found in GeoNames without a network."""
