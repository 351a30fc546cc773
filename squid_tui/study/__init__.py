"""Human baseline studies: one file, and people who play the same screens through the same loop."""
