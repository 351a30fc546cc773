"""From a design to stored sessions: crossing, estimating, and running here or on a cluster."""
