"""The JSON layouts that coreference systems write."""
