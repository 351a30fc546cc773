"""The app that a participant meets, in the lab and in the browser alike."""
