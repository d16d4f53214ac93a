"""The steps from a table to season lines. `players.importing` runs them in order."""
