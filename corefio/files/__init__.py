"""Files as such, whatever their format: opening them, telling copies apart and writing safely."""
