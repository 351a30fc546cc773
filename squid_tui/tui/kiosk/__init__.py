"""The app that a participant meets, in the lab."""
